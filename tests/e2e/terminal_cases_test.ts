import { testCases, testCasesOn } from "../support/cases.ts";

const flags = ["--terminal"];

testCases("dialogue/*.md");
testCasesOn("on a terminal", "only-on-a-terminal/*/*.md", { flags });
testCasesOn("on a terminal", "terminal/{bash,zsh,sh}/*.md", { flags });
