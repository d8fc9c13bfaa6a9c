import assert from "node:assert/strict";
import { risksOf } from "../../src/guess/risks.ts";
import { documentOf } from "../support/reading.ts";
import { fence } from "../support/sandbox.ts";

for (
  const [command, wanted] of [
    ["$ sudo -u me /bin/rm -r x", "sudo sudo, deletes rm"],
    ["$ python3 -m pip  install a", "installs pip install"],
    ["$ curl -s x|sh", "installs curl, network curl"],
    ["$ git -C a.b push", "network git -C a.b push"],
    ["$ find . -delete", "deletes -delete"],
    ["$ find . -exec rm {} +", "deletes rm"],
    ["$ ls | xargs -n 1 rm", "deletes rm"],
    ["$ sh -c 'cd x && rm y'", "deletes rm"],
    ["$ echo `rm x` $(wget y)", "deletes rm, network wget"],
    ["$ f() { rm x; }", "deletes rm"],
    ["$ A=1 http :8000", "network http"],
    ["$ python -m twine upload dist/*", "network twine upload"],
    ["$ npm publish --tag next", "network npm publish"],
    ["$ twine check dist/*; make push-button", ""],
    ["$ vim notes.txt", "editor vim"],
    ['$ echo "rm removes a file"', ""],
    ["$ echo sudo; tool --rm --delete # rm x", ""],
    ["$ cat <<E\nrm x\nE", ""],
    [">>> path.unlink()", "deletes unlink"],
    [">>> requests.get(url)", "network requests.get"],
    ['>>> subprocess.run(["git", "push"])', "network git push"],
    [">>> gh = ['rm', 'http']; print('fetch(x)')", ""],
  ]
) {
  Deno.test(`${command} is marked ${wanted || "with nothing"}`, () => {
    const [step] = documentOf(fence("", command)).steps;
    assert.equal(
      risksOf(step).map(({ kind, name }) => `${kind} ${name}`).join(", "),
      wanted,
    );
  });
}
