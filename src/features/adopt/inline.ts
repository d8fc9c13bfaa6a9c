import { stringify } from "yaml";

export const STYLE = {
  flowCollectionPadding: false,
  lineWidth: 0,
  singleQuote: true,
} as const;

/** A value as YAML, on one line. */
export function inline(value: unknown): string {
  return stringify(value, {
    ...STYLE,
    collectionStyle: "flow",
    ...JSON.stringify(value).includes("\\n") &&
      {
        defaultStringType: "QUOTE_DOUBLE",
        defaultKeyType: "PLAIN",
        singleQuote: false,
      },
    doubleQuotedAsJSON: true,
  }).trimEnd();
}
