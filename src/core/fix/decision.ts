/** Whether a fix is written without `--force`. This is the whole decision; the rest of the folder gathers its facts. Pure. */

/** What is known about one fix. Each text says what was found, and is absent if nothing was. */
export interface FixEvidence {
  /** Whether the user chose the example with `PATH:LINE`. */
  readonly isNamed: boolean;
  /** Whether the baseline lists it. */
  readonly isKnownFailure: boolean;
  /** Whether a baseline does not list it, and the last commit holds it as it stands. */
  readonly hasPassed: boolean;
  /** False for an empty place, which has nothing to lose. */
  readonly showsOutput: boolean;
  /** A new error, or an unmet `requires` or `if`. */
  readonly errorAbove?: string;
  /** An unread block, a skipped command or a known error. */
  readonly gapAbove?: string;
  /** Whether the change only takes lines or words away. */
  readonly onlyRemoves?: boolean;
  /** How it ended, if not as the page shows. */
  readonly otherEnding?: string;
  readonly secondRunDiffers?: string;
  /** Something of this machine or this day that the fix would add. */
  readonly localValue?: string;
  /** Something of the author's that the fix would remove. */
  readonly lostText?: string;
}

/** Why the fix is left, and how to take it all the same. Empty if it is written. */
export function objectionsTo(evidence: FixEvidence): string[] {
  const { isNamed, isKnownFailure, hasPassed, showsOutput } = evidence;
  const { errorAbove, gapAbove, onlyRemoves } = evidence;
  const isTrusted = isNamed || hasPassed;
  return [
    isKnownFailure && !isNamed &&
    "it is a known failure, so nothing says that the page is the wrong side",
    evidence.otherEnding,
    evidence.localValue && `it would record ${evidence.localValue}`,
    evidence.lostText,
    showsOutput && errorAbove && `its output may follow from ${errorAbove}`,
    showsOutput && !isTrusted && gapAbove &&
    `its output may depend on ${gapAbove}`,
    showsOutput && !isTrusted && onlyRemoves &&
    "the change only takes text away, as a missing file or variable would",
    evidence.secondRunDiffers,
  ].filter((objection): objection is string => Boolean(objection));
}

/** The first objection, with the way to take the fix. Undefined if it is written. */
export function reasonToLeave(evidence: FixEvidence): string | undefined {
  const [objection] = objectionsTo(evidence);
  const namingHelps = objectionsTo({ ...evidence, isNamed: true }).length === 0;
  return objection &&
    `${objection}; take it with --review or ${
      namingHelps ? "--fix PATH:LINE" : "--force"
    }`;
}
