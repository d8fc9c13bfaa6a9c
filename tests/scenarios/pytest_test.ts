import { PYTESTS, PYTHON_TEST_TOOLS } from "../../scripts/prerequisites.ts";
import { testScenarios } from "../support/scenarios.ts";

for (const pytest of PYTESTS) testScenarios("pytest/*", pytest);
testScenarios("pytest/doctestplus/*", PYTHON_TEST_TOOLS);
