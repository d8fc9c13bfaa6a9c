name: release

on:
  push:
    tags: ["v*.*.*"]

permissions:
  contents: read

jobs:
  test:
    uses: ./.github/workflows/test.yml

  publish:
    needs: test
    # Deno compiles for every platform from any of them.
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v6
      - uses: denoland/setup-deno@v2
        with:
          deno-version: v2.x
      - name: Check that the tag is the version
        run: test "rehearse ${GITHUB_REF_NAME#v}" = "$(deno task --quiet rehearse --version)"
      - name: Build with current Deno
        run: |
          export REHEARSE_BASE_URL="$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/releases/download/$GITHUB_REF_NAME"
          deno task release --online
      - name: Try the installer
        run: REHEARSE_BASE_URL="file://$PWD/dist/release" sh dist/release/install.sh
      - name: Publish
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes dist/release/*
