import { testScenarios } from "../support/scenarios.ts";

testScenarios("finding-files/*");
