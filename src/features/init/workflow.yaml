name: rehearse

on: [push, pull_request]

permissions:
  contents: read

jobs:
  docs:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - name: Install rehearse
        shell: bash
        env:
          # The address of the folder that holds a release's install.sh and archives.
          REHEARSE_BASE_URL: ${{ vars.REHEARSE_BASE_URL }}
        run: |
          : "${REHEARSE_BASE_URL:?set this repository variable to the address of a rehearse release}"
          curl -fsSL "$REHEARSE_BASE_URL/install.sh" | sh
          echo "$HOME/.local/bin" >>"$GITHUB_PATH"
      # Only `sandbox: true` needs this step. rehearse --adopt writes that option.
      - name: Prepare the sandbox
        run: |
          sudo apt-get update -q
          sudo apt-get install -qy bubblewrap
          sudo sysctl -ew kernel.apparmor_restrict_unprivileged_userns=0
      # Install here whatever the documents run.
      - run: rehearse
