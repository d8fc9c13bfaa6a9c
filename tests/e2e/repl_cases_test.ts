import { testCases } from "../support/cases.ts";

testCases("terminal/{node,irb,ipython}/*.md");
