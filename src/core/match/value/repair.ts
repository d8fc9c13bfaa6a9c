import { compareValues, type ValueOptions } from "./compare.ts";
import { hasType, type Matcher } from "./matcher.ts";
import { pairMembers } from "./pairing.ts";
import type { Collection, CollectionMember, Literal } from "./tree.ts";
import { countOf, isGap, sizeOf } from "./tree.ts";
import { indentIn, slice, Writer } from "./writer.ts";

/** A member's text, with what surrounds it. */
interface MemberText {
  /** The spaces, and the comments on lines of their own, before it. */
  readonly lead: string;
  readonly body: string;
  /** Its comma with all up to that, or empty where a gap needs none. A last or new member has none yet. */
  readonly comma?: string;
  /** The comment that ends its line. */
  readonly remark: string;
}

const REMARK = /^[ \t]*(?:(?:\/\/|#).*|\/\*(?:(?!\*\/).)*\*\/[ \t]*)(?=\r?\n)/;

/** Cuts the inside of a group into the text of each member, and what follows the last. */
function slotsOf(
  text: string,
  { members, inside }: Collection,
): [MemberText[], string] {
  let from = inside.start;
  const slots = members.map(({ start, end, comma }, at): MemberText => {
    const [lead, next] = [text.slice(from, start), members[at + 1]];
    from = comma ? comma + 1 : end;
    const mark = comma || next ? text.slice(end, from) : undefined;
    const after = text.slice(from, next?.start ?? inside.end);
    const remark = REMARK.exec(after)?.[0] ?? "";
    from += remark.length;
    return { lead, body: text.slice(start, end), comma: mark, remark };
  });
  return [slots, text.slice(from, inside.end)];
}

class ValueRepair {
  constructor(readonly matcher: Matcher, readonly writer: Writer) {}

  /** The new text of `shown`. Its line has the `indent`, unless it must stay on one line. */
  value(shown: Literal, real: Literal, indent?: string): string {
    if (this.matcher.match(shown, real)) return slice(this.writer.shown, shown);
    const isAlike = shown.kind === "group" && real.kind === "group" &&
      hasType(shown, real) && shown.members.length > 0;
    // Python has no way to write an empty set in braces.
    return isAlike && (real.type !== "set" || real.members.length > 0 ||
        shown.members.some(isGap))
      ? this.#group(shown, real, indent)
      : this.writer.value(real, indent, shown);
  }

  #member(
    shown: CollectionMember,
    real: CollectionMember,
    group: Collection,
    indent?: string,
  ): string {
    const { key, value, start, end } = shown;
    const text = this.writer.shown;
    if (!key !== !real.key) return this.writer.member(real, group, indent);
    const name = key && real.key && !this.matcher.match(key, real.key)
      ? text.slice(start, key.start) + this.writer.key(real.key, group, key) +
        text.slice(key.end, value.start)
      : text.slice(start, value.start);
    return name + this.value(value, real.value, indent) +
      text.slice(value.end, end);
  }

  #group(shown: Collection, real: Collection, outer?: string): string {
    const { writer } = this;
    const { partners, added } = pairMembers(this.matcher, shown, real);
    const [slots, closing] = slotsOf(writer.shown, shown);
    const listed = [...partners.values(), ...[...added.values()].flat()];
    const hasUnlisted = listed.length < real.members.length;
    const unlisted = sizeOf(real) - countOf(real, listed);
    // Node's `... 5 more items` can be counted only if it is the one gap.
    const more = unlisted > 0 && shown.members.filter(isGap).length === 1
      ? ` ${unlisted} more item${unlisted === 1 ? "" : "s"}`
      : "";
    const keyed = shown.members.find(({ key }) => key);
    const breaks = slots.map(({ lead }) => lead.includes("\n"));
    // Python's pprint keeps the first member beside its bracket.
    const isTall = breaks.slice(slots.length > 1 ? 1 : 0).every(Boolean);
    const written: MemberText[] = [];
    let indent = indentIn(slots[isTall ? slots.length - 1 : 0].lead) ?? outer;
    const separator = isTall ? writer.newline + indent : writer.space;
    /** What stood before members that were removed. */
    let orphan: string | undefined;

    const put = (slot: MemberText) => {
      const lead = joinLeads(orphan, slot.lead, !written.length);
      written.push({ ...slot, lead });
      orphan = undefined;
    };
    const add = (after?: CollectionMember) => {
      const sibling = after?.key ? after : keyed;
      for (const member of added.get(after) ?? []) {
        const margin = isTall ? indent : undefined;
        const body = writer.member(member, real, margin, sibling);
        put({ lead: separator, body, remark: "" });
      }
    };
    if (added.has(undefined) && !(isTall && breaks[0])) {
      orphan = slots[0].lead;
      slots[0] = { ...slots[0], lead: separator };
    }
    add();
    shown.members.forEach((member, at) => {
      const slot = slots[at];
      const partner = partners.get(member);
      const own = indentIn(slot.lead);
      indent = own ?? indent;
      if (partner) {
        put({ ...slot, body: this.#member(member, partner, real, own) });
      } else if (isGap(member) && (hasUnlisted || !/\d/.test(slot.body))) {
        put({ ...slot, body: slot.body.replace(/ \d.*/, more) });
      } else orphan = joinLeads(orphan, slot.lead, !written.length);
      add(member);
    });

    const isTuple = shown.type === "tuple";
    const hasLastComma = slots[slots.length - 1].comma !== undefined &&
      (isTall || !isTuple || slots.length > 1);
    const inside = joinSlots(written, closing, {
      hasLastComma: hasLastComma ||
        (isTuple && written.length === 1 && written[0].body !== "..."),
      lineBreak: writer.newline + (outer ?? ""),
    }) + joinLeads(orphan?.trim() ? orphan : undefined, closing, false);
    const head = writer.shown.slice(shown.start, shown.inside.start);
    const size = `(${sizeOf(real)})`;
    return (shown.size === undefined ? head : head.replace(/\(\d+\)/, size)) +
      (inside.trim() ? inside : "") +
      writer.shown.slice(shown.inside.end, shown.end);
  }
}

/** Gives each member the comma that it needs, and ends the line after each remark. */
function joinSlots(
  slots: readonly MemberText[],
  closing: string,
  { hasLastComma, lineBreak }: { hasLastComma: boolean; lineBreak: string },
): string {
  return slots.map(({ lead, body, comma: own, remark }, at) => {
    const next = slots[at + 1];
    const comma = own === "" && next?.lead ? "" : own || ",";
    // The hole in `[1, ,]` is nothing without its comma.
    const isNeeded = next || hasLastComma || /^[\s,]*$/.test(body);
    const isUnended = remark && !/^\r?\n/.test(next?.lead ?? closing);
    return lead + body + (isNeeded ? comma : comma.slice(0, -1)) + remark +
      (isUnended ? lineBreak : "");
  }).join("");
}

/** A member takes the place in its line of one removed before it, whose comments above stay. */
function joinLeads(orphan: string | undefined, lead: string, isFirst: boolean) {
  if (orphan === undefined) return lead;
  if (lead.includes("\n")) {
    return isFirst && !orphan.includes("\n") && !lead.trim()
      ? orphan
      : orphan.trimEnd() + lead;
  }
  return isFirst || orphan.includes("\n") ? orphan + lead.trimStart() : lead;
}

/** The shown text with only its wrong parts changed. There is none unless the two were compared to the end. */
export function repairValue(
  shownText: string,
  realText: string,
  options: ValueOptions = {},
): string | undefined {
  const comparison = compareValues(shownText, realText, options);
  if (comparison.kind === "equal") return shownText;
  if (comparison.kind !== "different") return undefined;
  const { trees: [shown, real], matcher } = comparison;
  const writer = new Writer(shownText, realText, shown);
  const before = shownText.slice(0, shown.start);
  const text = before +
    new ValueRepair(matcher, writer).value(
      shown,
      real,
      indentIn(`\n${before}`),
    ) +
    shownText.slice(shown.end);
  return compareValues(text, realText, options).kind === "equal"
    ? text
    : undefined;
}
