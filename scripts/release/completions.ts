/** Completions for bash, zsh and fish, from the table of flags. */
import { flagGroups } from "../../src/cli/help.ts";
import { shellQuote } from "../../src/core/os/quote.ts";

interface Completed {
  /** With their dashes. */
  readonly spellings: readonly string[];
  readonly about: string;
  /** What follows it: nothing, one of some words, a path, or any text. */
  readonly value?: readonly string[] | "path" | "text";
}

function valueOf(shown: string): Completed["value"] {
  if (shown.includes("|")) return shown.split("|");
  return /^(FILE|FOLDER|PATH|GLOB)$/.test(shown) ? "path" : "text";
}

const FLAGS = flagGroups().flatMap(([, flags]) => flags);
const ALL: Completed[] = FLAGS.map(([name, [about, shown, letter]]) => ({
  spellings: [`--${name}`, ...letter ? [`-${letter}`] : []],
  about,
  value: shown ? valueOf(shown) : undefined,
}));

/** It keeps to what bash 3.2 has, and needs no bash-completion package. */
export function bashCompletion(): string {
  const cases = ALL.flatMap(({ spellings, value }) =>
    value === undefined
      ? []
      : `    ${spellings.join(" | ")}) ${
        Array.isArray(value)
          ? `COMPREPLY=($(compgen -W '${value.join(" ")}' -- "$word")); `
          : ""
      }return ;;`
  );
  return `_rehearse() {
  local word=\${COMP_WORDS[COMP_CWORD]} flag=\${COMP_WORDS[COMP_CWORD-1]}
  # bash makes a word of the = in --flag=value.
  [[ $flag != = ]] || flag=\${COMP_WORDS[COMP_CWORD-2]}
  [[ $word != = ]] || word=
  case $flag in
${cases.join("\n")}
  esac
  [[ $word != -* ]] || COMPREPLY=($(compgen -W '${
    ALL.map(({ spellings }) => spellings[0]).join(" ")
  }' -- "$word"))
}
complete -o default -F _rehearse rehearse
`;
}

export function zshCompletion(): string {
  const specs = ALL.flatMap(({ spellings, about, value }) =>
    spellings.map((flag) => {
      const joint = !value ? "" : flag.startsWith("--") ? "=" : "+";
      const action = Array.isArray(value)
        ? `(${value.join(" ")})`
        : value === "path"
        ? "_files"
        : " ";
      const text = about.replace(/[[\]:\\]/g, "\\$&");
      return shellQuote(
        `*${flag}${joint}[${text}]${value ? `:value:${action}` : ""}`,
      );
    })
  );
  return `#compdef rehearse\n\n_arguments -s -S \\\n${
    specs.map((spec) => `  ${spec} \\\n`).join("")
  }  '*:page:_files'\n`;
}

export function fishCompletion(): string {
  const quote = (text: string) => `'${text.replace(/['\\]/g, "\\$&")}'`;
  return ALL.map(({ spellings, about, value }) => {
    const names = spellings.map((flag) =>
      flag.replace(/^-(-?)/, (_, long) => long ? "-l " : "-s ")
    );
    const argument = Array.isArray(value)
      ? ` -x -a ${quote(value.join(" "))}`
      : value === "path"
      ? " -r"
      : value
      ? " -x"
      : "";
    return `complete -c rehearse ${names.join(" ")}${argument} -d ${
      quote(about)
    }\n`;
  }).join("");
}
