/** Tells which commands open a shell, from their words. */
import type { Effects } from "../../src/core/model/effects.ts";
import { unwrapped, type Words } from "./wrappers.ts";

const REMOTE_SHELL = new RegExp(
  [
    "^(?:su|chroot|nsenter)(?: |$)(?!(?:.* )?(?:-\\w*c|--command)[ =])",
    "^(?:vagrant|multipass|adb|minikube) (?:shell|ssh)(?: \\S+)?$",
  ].join("|"),
);
const LOCAL_SHELL = new RegExp(
  [
    '^(?:(?:ba|z|da|a|k|mk|fi|t?c)?sh|"?\\$SHELL"?|script|screen|tmux)(?: -(?!\\w*c\\b)\\S+)*$',
    "^(?:newgrp|unshare|nix-shell)\\b(?!.* (?:-c|--run|--command) )",
    "^(?:sudo|doas)(?: \\S+)* (?:-\\w*[is]\\w*|--login|--shell)(?: |$)",
    "^(?:poetry|pipenv|hatch|pixi|devbox|nix|guix) (?:shell|develop)\\b",
  ].join("|"),
);
/** With this, sudo's shell starts in the other user's home. */
const SUDO_LOGIN =
  /\b(?:sudo|doas)(?: -\S+| (?<=-\w*u )\S+)* (?:-\w*i|--login)/;
const CLIENT =
  /^(?:(ssh|mosh)|(kubectl|oc)|(?:docker|podman|nerdctl|lxc|incus)(?:-compose)?)$/;

/** A group of ssh's options: its switches, and then any letter that takes a value, with that value. */
const SSH_OPTIONS = /^-(.*?)(?:([BbcDEeFIiJLlmOoPpQRSWw])(.*))?$/s;
const SSH_WITHOUT_SHELL = /[fGNVOQW]/;
const SHELL = "(?:\\S*/)?(?:ba|z|a|fi)?sh(?: -[il]| --login)*";
const ENDS_IN_SHELL = new RegExp(
  `(?:^|[;&] *)(?:exec )?(?:${SHELL}|sudo -[is]|(?:sudo )?su(?: -)?(?: \\w+)?)$`,
);
const RUNS_SHELL = new RegExp(`(?<! -c) ${SHELL}$`);

const CONTAINER_VERB = /^(run|exec|attach|debug)$/;
/** The options of a container's tool whose value, if they have one, is not the next word. */
const COMPLETE_OPTION =
  /^(-[itdPTq]+|-[itd]*[evwup].+|--[\w-]+=.*|--(rm|init|privileged|interactive|stdin|tty|detach|read-only|no-deps|service-ports|build|quiet))$/s;

/** A line in which each space parts two words. */
function lineOf(words: Words): string {
  return words.join("\0").replace(/\s/g, "_").replaceAll("\0", " ");
}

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
  return hasHost && (rest.length === 0 || ENDS_IN_SHELL.test(rest.join(" ")));
}

/** The words before those of the program in the container. For kubectl, only `--` starts those. */
function ownWords(words: Words, verb: number, isKubectl: boolean): Words {
  if (words.includes("--")) return words.slice(0, words.indexOf("--"));
  if (isKubectl) return words;
  let at = verb + 1;
  while (words[at]?.startsWith("-")) {
    at += COMPLETE_OPTION.test(words[at]) ? 1 : 2;
  }
  return words.slice(0, at);
}

/** Whether a container's tool is asked for a terminal, or to run a shell. */
function attaches(words: Words, isKubectl: boolean): boolean {
  const verb = words.findIndex((word) => CONTAINER_VERB.test(word));
  if (verb === -1) return false;
  const own = ownWords(words, verb, isKubectl);
  const has = (letter: string, name: RegExp) =>
    own.some((word) =>
      /^-[itd]+[evwup]?$/.test(word) ? word.includes(letter) : name.test(word)
    );
  if (has("d", /^--detach(=true)?$/)) return false;
  const hasTerminal = has("i", /^--(interactive|stdin)(=true)?$/) &&
    has("t", /^--tty(=true)?$/);
  return hasTerminal || RUNS_SHELL.test(lineOf(words));
}

/** `words` are a program and its arguments, without their quotes. */
export function shellOpenedBy(words: Words): Effects["opensShell"] {
  const inner = unwrapped(words);
  const client = CLIENT.exec(inner[0]);
  if (client) {
    const [[, ssh, kubectl], rest] = [client, inner.slice(1)];
    const isRemote = ssh ? logsIn(rest) : attaches(rest, Boolean(kubectl));
    return isRemote ? "remote" : undefined;
  }
  const line = lineOf(inner);
  if (REMOTE_SHELL.test(line)) return "remote";
  if (!LOCAL_SHELL.test(line)) return undefined;
  return SUDO_LOGIN.test(lineOf(words)) ? "remote" : "local";
}
