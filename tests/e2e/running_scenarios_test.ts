import { testScenarios } from "../support/scenarios.ts";

testScenarios("{adopt,repls,waiting}/*");
