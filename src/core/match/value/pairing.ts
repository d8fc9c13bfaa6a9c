import { alignInOrder } from "../align.ts";
import { pairInAnyOrder } from "../unordered.ts";
import { type Matcher, pairsOf } from "./matcher.ts";
import {
  byOrder,
  type Collection,
  type CollectionMember,
  isGap,
} from "./tree.ts";

/** What a repair does with the members of a group. A shown member with no partner goes, unless it is a gap. */
interface Pairing {
  /** The real member that each shown one is to become. */
  readonly partners: Map<CollectionMember, CollectionMember>;
  /** The real members to write after each shown one, or under `undefined`, before all. */
  readonly added: Map<CollectionMember | undefined, CollectionMember[]>;
}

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
  /** Pairs those left that are alike in one respect. */
  function pairBy(
    part: (member: CollectionMember) => CollectionMember | undefined,
  ) {
    const [a, b] = [left, spare].map((side) => side.filter(part));
    const [rows, lines] = [a, b].map((side) => side.map((m) => part(m) ?? m));
    const pairs = pairsOf(
      a,
      b,
      pairInAnyOrder(...matcher.asLines(rows, lines)),
    );
    for (const [from, to] of pairs) owners.set(to, from);
    const paired = new Set(pairs.flat());
    [left, spare] = [left, spare].map((side) =>
      side.filter((m) => !paired.has(m))
    );
  }
  pairBy((member) => member);
  pairBy((member) =>
    member.key && { ...member, key: undefined, value: member.key }
  );
  // A key was renamed. Beside a gap, an equal value says too little.
  if (!isOpen) pairBy((member) => ({ ...member, key: undefined }));
  const unkeyed = spare.filter(({ key }) => !key);
  left.filter(({ key }) => !key).slice(0, unkeyed.length)
    .forEach((member, at) => owners.set(unkeyed[at], member));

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
