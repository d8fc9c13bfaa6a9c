/** Prompts that a reader knows at sight, each with a command after it. */
export const FAMILIAR_PROMPT = new RegExp(
  `^\\s*(${
    [
      "(?:\\([\\w.@/-]+\\) ?)?(?:[~/][\\w./~-]*|[\\w.-]+@[\\w.-]+(?:[: ][^\\s$#%]*)?|\\[[\\w.-]+@[^\\]]+\\]) ?[$#%>]",
      "(?:\\([\\w.@/-]+\\) ?)?[$❯➜λ]",
      "(?:ba|z)?sh(?:-[\\d.]+)? ?[$#%]",
      ">>>",
      "In \\[\\d+\\]:",
      "irb[(:]\\S*[>*]",
      "(?:\\[\\d+\\] )?pry\\(\\S*\\)>",
      "iex(?:\\(\\S*\\))?>",
      "(?:mysql|sqlite|duckdb|redis|mongo|julia|scala|ghci|Prelude|jshell|php ?|MariaDB \\[\\S*\\]|[\\d.]+:6379)>",
      "\\w+=[*!]?#",
      "(?:PS )?[A-Z]:\\\\[^>]*>|PS(?: [^>]*)?>",
    ].join("|")
  })(?: +\\S|(?<=:\\\\.*)\\w)`,
);

/** A line of a paragraph that is a command: `>>> 1` or `$ ls`, but neither `$ 5` nor mathematics such as `$ x + 1 $`. */
export const PROMPT_IN_PROSE =
  /^\s*(?:>>> \S|\$ (?:[a-z.~/]|[A-Z_]+=)(?!.*\$(?![\w{(?#@*!$'"])))/;
