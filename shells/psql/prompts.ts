import { type Prompt, promptPattern } from "../../src/core/adapter/notation.ts";

export const SQL_TAG = /^(sql|psql|pgsql|plpgsql|postgres(ql)?)(-console)?$/;
const STATEMENT =
  "\\\\|\\(*(?:abort|alter|analy[sz]e|begin|call|checkpoint|close|cluster|comment|commit|copy|create|deallocate|declare|delete|discard|do|drop|end|execute|explain|fetch|grant|import|insert|listen|load|lock|merge|move|notify|prepare|reassign|refresh|reindex|release|reset|revoke|rollback|savepoint|security|select|set|show|start|table|truncate|unlisten|update|vacuum|values|with)\\b";
export const DATABASE = "(?:[\\w.-]+@)?\\w[\\w.:/-]*";

/** `x=> x + 1` opens many a block of other code. */
const CERTAIN = new RegExp(`^\\S+#|^\\S+> *(${STATEMENT}|--|/\\*|$)`, "i");

/** `days=> 10)`, on a line of its own inside a call. */
const NAMED_ARGUMENT = /^\w+=> ([^a-z:]|[^(]*\)|.*,$)/i;

export const psqlPrompts: readonly Prompt[] = [
  {
    pattern: promptPattern(`${DATABASE}[=^][*!?]?[#>]`),
    opens: (language, line) =>
      CERTAIN.test(line) ||
      (SQL_TAG.test(language) && !NAMED_ARGUMENT.test(line)),
  },
  {
    pattern: new RegExp(`^> (?=\\s*(?:${STATEMENT}))`, "i"),
    opens: (language) => SQL_TAG.test(language),
  },
];
