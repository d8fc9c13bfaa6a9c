import { testCases } from "../support/cases.ts";

testCases("terminal/sqlite3/*.md");
