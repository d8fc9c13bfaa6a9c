import { testCases, testCasesOn } from "../support/cases.ts";
import { testScenarios } from "../support/scenarios.ts";

const flags = ["--terminal"];

testCases("dialogue/*.md");
testScenarios("dialogue/*");
testCasesOn("on a terminal", "only-on-a-terminal/*/*.md", { flags });
testCasesOn("on a terminal", "terminal/{bash,zsh,sh}/*.md", { flags });
