/** Programs that only start another one, as in `timeout 5 ssh box`. */

export type Words = readonly string[];

/** Each wrapper, with those of its options whose value is the next word. */
const WRAPPERS = new Map(Object.entries({
  sudo: /^-[a-zA-Z]*[CDghpRTUu]$|^--(user|group|chdir)$/,
  doas: /^-[Cu]$/,
  env: /^-[Cu]$|^--(unset|chdir)$/,
  exec: /^-a$/,
  command: undefined,
  time: /^-[fo]$/,
  timeout: /^-[ks]$|^--(signal|kill-after)$/,
  nice: undefined,
  ionice: /^-c$/,
  nohup: undefined,
  setsid: undefined,
  stdbuf: /^-[eio]$/,
  sshpass: /^-[fpP]$/,
  watch: undefined,
  xargs: /^-[adEI]$/,
}));

/** An option, a variable, or a number such as a duration. */
const OWN_ARGUMENT = /^(-|\w+=|[\d.]+\w?$)/;
/** As in `timeout $LIMIT ssh box`. */
const DURATION = /^"?\$/;

/** `ssh`, from `/usr/bin/ssh` or `\ssh`. */
export function programName(word = ""): string {
  return word.slice(
    Math.max(word.lastIndexOf("/") + 1, word[0] === "\\" ? 1 : 0),
  );
}

/** The command that a wrapper starts, which may be empty. Undefined if the program is no wrapper. */
export function wrappedCommand(words: Words): Words | undefined {
  const name = programName(words[0]);
  if (!WRAPPERS.has(name)) return undefined;
  const rest = words.slice(1);
  // `command -v ssh` only looks for it.
  if (name === "command" && /^-[vV]$/.test(rest[0])) return [];
  const start = rest.findIndex((word, at) =>
    !OWN_ARGUMENT.test(word) && !WRAPPERS.get(name)?.test(rest[at - 1]) &&
    !(name === "timeout" && DURATION.test(word))
  );
  return start === -1 ? [] : rest.slice(start);
}

/** The innermost command, with its program's bare name: `ssh box`, from `nice sudo /bin/ssh box`. */
export function unwrapped(words: Words): Words {
  const inner = wrappedCommand(words);
  return inner?.length
    ? unwrapped(inner)
    : words.toSpliced(0, 1, programName(words[0]));
}
