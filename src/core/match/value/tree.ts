/** How an interpreter's language spells its literals. */
export interface LiteralSyntax {
  /** A sticky pattern for a comment between the page's brackets. */
  readonly comment: RegExp;
  /** A sticky pattern for what the page may put after the whole value. */
  readonly ending?: RegExp;
  /** Whether it has `{a: 1}`, `/a/g` and an inspector's forms, such as `Map(1) {…}`. */
  readonly hasObjectForms?: boolean;
  /** Whether it has `(1,)`, `{1, 2}`, `None`, `date(2020, 1, 2)`, `b'a'`, and a `'\d'` that keeps its backslash. */
  readonly hasReprs?: boolean;
  /** Which numbers are doubles. If `all` are, `1.0` is `1`. */
  readonly doubles?: "all" | "fractions";
}

/** For output in no known language, such as a shell's: every form is read, and no number is rounded. */
export const ANY_SYNTAX: LiteralSyntax = {
  comment: /#.*|\/\/.*|\/\*[^]*?\*\//y,
  hasObjectForms: true,
  hasReprs: true,
};

export interface Range {
  readonly start: number;
  readonly end: number;
}

export interface Scalar extends Range {
  readonly kind: "scalar";
  readonly type: string;
  /** The same for every spelling. */
  readonly value: string;
  /** What wildcards and `varies` see: a string's content, or a number as it is written. */
  readonly text: string;
  /** How much of `value` node left out, as in `'ab'... 5 more characters`. */
  readonly unseen?: number;
  /** The type of a numpy scalar. */
  readonly dtype?: string;
}

export interface Collection extends Range {
  readonly kind: "group";
  /** Such as `Array`, `Object`, `tuple`, `Point`, or `Point()` for a call. */
  readonly type: string;
  readonly members: readonly CollectionMember[];
  /** The members whose order counts. */
  readonly order: "all" | "unkeyed" | "none";
  /** What lies between the brackets. */
  readonly inside: Range;
  /** The 2 of `Map(2) {…}`. */
  readonly size?: number;
}

/** `...`, `... 5 more items`, or with a type, `[Object]` and `Array(5)`. */
export interface Omission extends Range {
  readonly kind: "omission";
  readonly type?: string;
  readonly size?: number;
}

export type Literal = Scalar | Collection | Omission;

export interface CollectionMember extends Range {
  readonly key?: Literal;
  readonly value: Literal;
  /** The place of the comma after it. */
  readonly comma?: number;
}

/** Whether it stands for any number of members. */
export function isGap({ key, value }: CollectionMember): boolean {
  return !key && value.kind === "omission" && !value.type;
}

/** The members that are compared in order, with the gaps, and then the others. */
export function byOrder(
  { members, order }: Collection,
): [CollectionMember[], CollectionMember[]] {
  const isOrdered = (member: CollectionMember) =>
    order === "all" || isGap(member) || (order === "unkeyed" && !member.key);
  return [members.filter(isOrdered), members.filter((m) => !isOrdered(m))];
}

/** What these members add to the size of a group. It is NaN with a `...` among them. */
export function countOf(group: Collection, members = group.members): number {
  return members.reduce((count, member) => {
    const { key, value } = member;
    if (key && group.order === "unkeyed") return count;
    if (value.kind !== "scalar") {
      return count + (isGap(member) ? value.size ?? NaN : 1);
    }
    return count + (value.type === "holes" ? Number(value.value) : 1);
  }, 0);
}

export function sizeOf(group: Collection): number {
  return group.size ?? countOf(group);
}

/** A value and all that it holds, but for keys, in the order of the text. */
export function valuesIn(value: Literal, found: Literal[] = []): Literal[] {
  found.push(value);
  if (value.kind !== "group") return found;
  for (const member of value.members) valuesIn(member.value, found);
  return found;
}
