import { NEW_PYTHON } from "../../scripts/prerequisites.ts";
import { testScenarios } from "../support/scenarios.ts";

testScenarios("pasted/**/*");
testScenarios("pasted/pools/*", NEW_PYTHON);
