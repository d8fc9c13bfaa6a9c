const CODING = /^(?:.*\r?\n)??[ \t]*#.*?coding[:=][ \t]*([-\w.]+)/;

/** The encoding that a module declares on its first or second line, or else UTF-8. */
export function declaredEncoding(text: string): string {
  return CODING.exec(text)?.[1].replaceAll("_", "-") ?? "utf-8";
}
