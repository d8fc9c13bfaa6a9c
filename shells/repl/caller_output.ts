const NO_VALUE = /^(None|undefined)?\n?$/;

/**
 * A caller's result may leave out what a line with a result of its own has printed, or repeat it.
 * Gives the form that the page shows, or else the one that it showed before it drifted.
 */
export function callerOutput(
  { own, whole }: { readonly own: string; readonly whole: string },
  shown: readonly string[],
): string {
  const forms = [own, whole];
  const linesOf = (form: string) => form.trimEnd().split("\n");
  return forms.find((form) => form.trimEnd() === shown.join("\n")) ??
    forms.find((form) =>
      !NO_VALUE.test(form) && linesOf(form).length === shown.length
    ) ?? (NO_VALUE.test(own) ? whole : own);
}
