import { testScenarios } from "../support/scenarios.ts";

testScenarios("any-repl/*");
