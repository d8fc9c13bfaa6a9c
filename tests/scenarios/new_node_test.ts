import { NEW_NODE } from "../../scripts/prerequisites.ts";
import { binOf, testCasesOn } from "../support/cases.ts";
import { testScenarios } from "../support/scenarios.ts";

testScenarios("javascript/**/*", NEW_NODE);
testCasesOn("on a new node", "terminal/node/*.md", {
  bin: () => binOf(NEW_NODE),
});
