import { testScenarios } from "../support/scenarios.ts";

testScenarios("sandbox/*");
