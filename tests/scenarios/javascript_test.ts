import { testScenarios } from "../support/scenarios.ts";

testScenarios("{javascript,javascript/async}/*");
