import { testScenarios } from "../support/scenarios.ts";

testScenarios("fixing/*");
