/** Tells which commands open a shell, from their words. */
import type { Effects } from "../../src/model/effects.ts";

type Words = readonly string[];

/** The start of a command line, with any wrapper such as `sudo -u ada`. */
export const WRAPPED =
  "^(?:(?:sudo|doas|env|exec|command)(?: -\\S+| \\w+=\\S*| (?<=-u )\\S+)* )?(?:\\S*/)?";
const REMOTE_SHELL = new RegExp(
  `${WRAPPED}(?:` + [
    "(?:su|chroot|nsenter)(?: |$)(?!(?:.* )?(?:-\\w*c|--command)[ =])",
    "(?:sudo|doas)(?: \\S+)* (?:-\\w*i\\w*|--login)(?: -?u? ?\\S+)?$",
    "(?:vagrant|multipass|adb|minikube) (?:shell|ssh)(?: \\S+)?$",
  ].join("|") + ")",
);
const LOCAL_SHELL = new RegExp(
  `${WRAPPED}(?:` + [
    '(?:(?:ba|z|da|a|k|mk|fi|t?c)?sh|"?\\$SHELL"?|script|screen|tmux)(?: -(?!\\w*c\\b)\\S+)*$',
    "(?:newgrp|unshare|nix-shell)\\b(?!.* (?:-c|--run|--command) )",
    "(?:sudo|doas)(?: \\S+)* -\\w*s\\w*(?: -?u? ?\\S+)?$",
    "(?:poetry|pipenv|hatch|pixi|devbox|nix|guix) (?:shell|develop)\\b",
  ].join("|") + ")",
);
const CLIENT = new RegExp(
  `${WRAPPED}(?:(ssh|mosh)|(?:docker|podman|nerdctl|kubectl|oc|lxc|incus)(?:-compose)?)(?= )`,
);

/** A group of ssh's options: its switches, and then any letter that takes a value, with that value. */
const SSH_OPTIONS = /^-(.*?)(?:([BbcDEeFIiJLlmOoPpQRSWw])(.*))?$/s;
const SSH_WITHOUT_SHELL = /[fGNVOQW]/;

/** Whether ssh logs in, or is given a command line that ends in a shell. Options may follow the host. */
function logsIn(words: Words): boolean {
  const rest = [...words];
  let hasHost = false;
  while (rest[0]?.startsWith("-") || (!hasHost && rest.length > 0)) {
    const word = rest.shift() as string;
    if (word.startsWith("--")) continue;
    const [isOption, switches, valued = "", value] = SSH_OPTIONS.exec(word) ??
      [];
    if (!isOption) hasHost = true;
    else if (SSH_WITHOUT_SHELL.test(switches + valued)) return false;
    else if (valued && !value) rest.shift();
  }
  const last = rest.join(" ").split(/&&|;/).at(-1)?.trim();
  return hasHost && (!last || shellOpenedBy(last.split(/\s+/)) !== undefined);
}

/** Whether a container's tool is asked for a terminal, or to run a shell. */
function attaches(words: Words): boolean {
  const own = words.includes("--")
    ? words.slice(0, words.indexOf("--"))
    : words;
  const has = (letter: string, name: RegExp) =>
    own.some((word) =>
      /^-[itd]+[evwup]?$/.test(word) ? word.includes(letter) : name.test(word)
    );
  if (has("d", /^--detach(=true)?$/)) return false;
  const hasTerminal = has("i", /^--(interactive|stdin)(=true)?$/) &&
    has("t", /^--tty(=true)?$/);
  return hasTerminal ||
    /(^| )(exec|run) .*\b(ba|z|a)?sh( -l| --login)?$/.test(words.join(" "));
}

/** `words` are a program and its arguments, without their quotes. */
export function shellOpenedBy(words: Words): Effects["opensShell"] {
  const line = words.map((word) => word.replace(/\s/g, "_")).join(" ");
  const [start, isSsh] = CLIENT.exec(line) ?? [];
  const rest = start && words.slice(start.split(" ").length);
  if (rest) return (isSsh ? logsIn : attaches)(rest) ? "remote" : undefined;
  if (REMOTE_SHELL.test(line)) return "remote";
  return LOCAL_SHELL.test(line) ? "local" : undefined;
}
