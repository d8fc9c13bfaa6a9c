import type { LiteralSyntax } from "../../src/core/match/value/tree.ts";

export const JAVASCRIPT: LiteralSyntax = {
  comment: /\/\/.*|\/\*[^]*?\*\//y,
  ending: /;?(\s+\/\/.*)?/y,
  hasObjectForms: true,
  doubles: "all",
};
