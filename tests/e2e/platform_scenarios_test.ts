import { testScenarios } from "../support/scenarios.ts";

testScenarios("{platforms,reports}/*");
