import type { Driver } from "../../src/core/session/driver.ts";
import { MORE } from "../posix/prompt_protocol.ts";
import { psqlLaunch } from "../psql/launch.ts";
import { exitCodeOf } from "../psql/protocol.ts";
import { scanSql } from "../psql/scanner.ts";
import { askInTurn } from "../sql/pasted.ts";
import { promptedOnTerminal } from "./prompted.ts";

const MAY_CHANGE_PROMPTS =
  /^\s*\\((un)?set\s+PROMPT|(i|ir|include|include_relative)\s)/;

export const psqlOnTerminal: Driver = (context) => {
  const { marker } = context;
  // With its first letter in octal, `\set` does not print the marker. %R is `@` inside a false `\if`.
  const mark = (answer: string) =>
    `%${marker.charCodeAt(0).toString(8)}${marker.slice(1)} ${answer}%012`;
  const prompts = Object.entries({
    PROMPT1: mark("%R%:ERROR:"),
    PROMPT2: mark(MORE),
    PROMPT3: mark(MORE),
  });
  const settings = prompts.map(([name, text]) => `--set=${name}=${text}`);
  const repair = prompts.map(([name, text]) => ` \\set ${name} '${text}'`).join(
    "",
  );
  return promptedOnTerminal({
    ...psqlLaunch(context, "--no-readline", ...settings),
    ask: (request, type) => askInTurn(request, scanSql, type),
    linesOf(command) {
      const { copies } = scanSql(command);
      return command.split("\n").map((text, at) => ({
        text: MAY_CHANGE_PROMPTS.test(text) ? text + repair : text,
        onDemand: copies.some(({ line, lastLine }) =>
          at > line && at <= lastLine
        ),
      }));
    },
    replyTo: (command, { before: output, answer }) => ({
      output,
      exitCode: exitCodeOf(command, { output, status: answer.slice(1) }),
    }),
    openIn: (command) => scanSql(command).open ?? "COPY data (it ends at \\.)",
  }, context);
};
