import { testScenarios } from "../support/scenarios.ts";

testScenarios("{adopt,once,repls,waiting}/*");
