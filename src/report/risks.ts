/** Where a program's name can stand: at the start, after an operator, or after a wrapper such as `sudo`. */
const START =
  "(?:^|[;&|(`{!\"']|\\b(?:sudo|doas|xargs|exec|env|time|nohup|timeout|command|then|do|else|if|-m|run)\\s)" +
  "\\s*(?:(?:-u \\w+|-\\S+|\\w+=\\S*|\\d+\\w?)\\s+){0,9}(?:[\\w.~/-]*/)?\\\\?";

function programs(names: string): string {
  return `${START}(${names})(?=[\\s;&|)"']|$)`;
}

const OPTIONS = "\\s+(?:[-+]\\S+\\s+(?:[^-+\\s]\\S*\\s+)?){0,9}";
const MANAGERS =
  "apt|apt-get|aptitude|dnf|yum|zypper|apk|brew|port|snap|flatpak|pip[\\d.]*|pipx|uv|uv pip|uv tool|poetry|pipenv|conda|mamba|micromamba|npm|pnpm|yarn|bun|deno|gem|bundle|cargo|go|composer|cpanm?|luarocks|make|helm|rustup|asdf|pyenv|nvm";

const RISKS: Record<string, RegExp> = {
  installs: new RegExp(
    [
      programs(
        `(?:${MANAGERS})${OPTIONS}(?:install|reinstall|i|ci|add|link|get|require|sync|update|upgrade)|npx|uvx|conda(?: env)? create|pacman\\s+-S\\w*|(?:dpkg|rpm)\\s+-[iU]\\w*`,
      ),
      "(?:\\s-m\\s+pip|setup\\.py)\\s+install\\b",
      "\\b(curl|wget)\\b.*\\|\\s*(?:sudo\\s+)?\\w*sh\\b",
    ].join("|"),
    "m",
  ),
  sudo: new RegExp(programs("sudo|doas|su"), "m"),
  editor: /(?:^|[;&|]|\bsudo) *(vim?|nvim|nano|emacs)(?= +[^\s=]|$)/m,
  deletes: new RegExp(
    [
      programs(
        `rm|rmdir|unlink|shred|git${OPTIONS}(?:clean|rm|reset\\s+--hard)`,
      ),
      "\\s--?delete\\b",
      "\\b(?:rmtree|os\\.remove(?:dirs)?|\\.unlink(?:Sync)?|\\.rmdir|\\.rmSync)\\(",
    ].join("|"),
    "m",
  ),
  network: new RegExp(
    [
      programs(
        `curl|wget|ssh|scp|sftp|rsync|ftp|telnet|nc|ping|dig|nslookup|https?|gh|aws|gcloud|az|kubectl|git${OPTIONS}(?:clone|fetch|pull|push)|(?:docker|podman)${OPTIONS}(?:pull|push|run|build|login)`,
      ),
      "\\b(?:urlopen|urlretrieve|fetch|create_connection|(?:requests|httpx)\\.\\w+)\\(",
    ].join("|"),
    "m",
  ),
};

const STARTS_PROGRAM = /subprocess|spawn|exec|system|popen|\b(run|call)\(/i;
const STRING_IN_CODE = /(?<=[[(,=:] ?)(["'])\w+\1/g;

/** In code that starts no program, a string such as "http" is only data. */
function withoutData(command: string): string {
  return STARTS_PROGRAM.test(command)
    ? command
    : command.replace(STRING_IN_CODE, "");
}

/** What a command appears to do beyond printing. A guide for a reader, not a guard. */
export function risksOf(command: string): string[] {
  const text = withoutData(command);
  return Object.keys(RISKS).filter((name) => RISKS[name].test(text));
}

/** For each risk among these commands, a short pattern for `skip` that matches those which have it. */
export function skipPatternsFor(
  commands: readonly string[],
): { risk: string; pattern: string; count: number }[] {
  return Object.entries(RISKS).flatMap(([risk, regex]) => {
    const words = commands.flatMap((command) => {
      const match = regex.exec(withoutData(command))?.findLast(Boolean);
      return match?.replace(/^[\s.]|\($/g, "")
        .replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")
        .replace(/\s+/g, (gap) => gap === " " ? gap : "\\s+") ?? [];
    });
    const choices = [...new Set(words)].sort().join("|");
    const pattern = `(?<![\\w-])(${choices})(?![\\w:])`;
    return choices ? [{ risk, pattern, count: words.length }] : [];
  });
}
