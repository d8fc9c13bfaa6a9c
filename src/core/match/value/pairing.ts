import { alignInOrder } from "../align.ts";
import { pairInAnyOrder } from "../unordered.ts";
import { type Matcher, pairsOf } from "./matcher.ts";
import { TextCursor } from "./scalars.ts";
import type { Collection, CollectionMember } from "./tree.ts";
import { ANY_SYNTAX, byOrder, isGap } from "./tree.ts";

/** What a repair does with the members of a group. A shown member with no partner goes, unless it is a gap. */
interface Pairing {
  /** The real member that each shown one is to become. */
  readonly partners: Map<CollectionMember, CollectionMember>;
  /** The real members to write after each shown one, or under `undefined`, before all. */
  readonly added: Map<CollectionMember | undefined, CollectionMember[]>;
}

const SAME_VALUE = new TextCursor("", ANY_SYNTAX).scalar(0, "word", "");

/** The parts by which members in no order are paired, the surest first: all, the key, and for a renamed key the value. */
const PARTS: readonly ((member: CollectionMember) => CollectionMember)[] = [
  (member) => member,
  (member) => ({ ...member, value: SAME_VALUE }),
  (member) => ({ ...member, key: undefined }),
];

function alignItems(
  matcher: Matcher,
  shown: CollectionMember[],
  real: CollectionMember[],
) {
  const [patterns, lines] = matcher.asLines(shown, real);
  const steps = alignInOrder(patterns, lines);
  const added =
    steps.filter(({ line, fits }) => line !== undefined && !fits).length;
  if (!shown.some(isGap) || added <= shown.length) return steps;
  // An equal member far away is a coincidence, and no reason to write out what the author cut.
  const unfit = patterns.map((pattern) => ({ ...pattern, fits: () => false }));
  return alignInOrder(unfit, lines);
}

export function pairMembers(
  matcher: Matcher,
  shown: Collection,
  real: Collection,
): Pairing {
  const [items, entries] = byOrder(shown);
  const [realItems, realEntries] = byOrder(real);
  const isOpen = items.some(isGap);
  const owners = new Map<CollectionMember, CollectionMember>();
  const fresh = new Set(isOpen ? [] : realEntries);

  for (const { row, line } of alignItems(matcher, items, realItems)) {
    if (line === undefined || (isOpen && isGap(realItems[line]))) continue;
    if (row === undefined) fresh.add(realItems[line]);
    else owners.set(realItems[line], items[row]);
  }

  let [left, spare] = [entries, realEntries];
  // Beside a gap, an equal value says too little.
  for (const part of isOpen ? PARTS.slice(0, -1) : PARTS) {
    const parts = matcher.asLines(left.map(part), spare.map(part));
    const places = pairInAnyOrder(...parts);
    for (const [from, to] of pairsOf(left, spare, places)) owners.set(to, from);
    left = left.filter((_, row) => places[row] === undefined);
    spare = spare.filter((member) => !owners.has(member));
  }

  const added: Pairing["added"] = new Map();
  let last: CollectionMember | undefined;
  for (const member of real.members) {
    if (owners.has(member)) last = owners.get(member);
    else if (fresh.has(member) && !added.get(last)?.push(member)) {
      added.set(last, [member]);
    }
  }
  return { partners: new Map([...owners].map(([a, b]) => [b, a])), added };
}
