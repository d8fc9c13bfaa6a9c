/** The way in to HTML's table of entities, which takes milliseconds to load. */

let decodeHTML: ((html: string) => string) | undefined;

/** Must have been awaited before a page with a `<pre>` is scanned. */
export async function loadEntities(): Promise<void> {
  decodeHTML ??= (await import("entities-decode")).decodeHTML;
}

export function decodeEntities(html: string): string {
  if (!html.includes("&")) return html;
  if (decodeHTML) return decodeHTML(html);
  throw new Error("a <pre> is scanned before loadEntities() has ended");
}
