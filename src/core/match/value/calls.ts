import type { Collection, CollectionMember, Literal, Scalar } from "./tree.ts";
import { isGap } from "./tree.ts";

const NUMPY = /^(?:np|numpy)\.((?:u?int|float|complex)\d+|bool_?|str_|bytes_)$/;
const TYPED_ARRAY = /^(?:Big)?(?:Int|Uint|Float)\d+(?:Clamped)?Array$/;
const COLLECTION = /^(?:Array|Object|tuple|set)$/;
const ISO_DATE = /^(\d{4}-\d\d-\d\d)(?:(T\d\d:\d\d:\d\d)(\.\d{3})?Z)?$/;

/** Reads `[key, value]` as a keyed member. */
function entryOf(member: CollectionMember): CollectionMember | undefined {
  if (member.key || isGap(member)) return member;
  const pair = member.value.kind === "group" ? member.value.members : [];
  return pair.length === 2 && /^(Array|tuple)$/.test(member.value.type ?? "")
    ? { ...member, key: pair[0].value, value: pair[1].value }
    : undefined;
}

function fromScalar(name: string, { type, text }: Scalar) {
  if (name === "float" && /^(nan|-?inf)$/.test(text)) return ["word", text];
  if (name !== "Date") return undefined;
  const [, day, time = "T00:00:00", millis = ".000"] = ISO_DATE.exec(text) ??
    [];
  if (day) return ["Date", `${day}${time}${millis}Z`];
  const date = type === "number" && new Date(Number(text)).toJSON();
  return date ? ["Date", date] : undefined;
}

function fromGroup(name: string, group: Collection): Literal | undefined {
  const { type, members, start, end } = group;
  if (name === "Map" || name === "OrderedDict") {
    const entries = members.flatMap((member) => entryOf(member) ?? []);
    if (entries.length < members.length) return undefined;
    const order = name === "Map" ? "none" : "all";
    return { ...group, type: name, members: entries, order };
  }
  if (members.some(({ key }) => key)) return undefined;
  if (/^(Set|set|frozenset)$/.test(name)) {
    return { ...group, type: name, order: "none" };
  }
  if (TYPED_ARRAY.test(name)) return { ...group, type: name };
  if (name !== "Buffer.from" || type !== "Array") return undefined;
  const text = members.map(({ value }) =>
    Number(value.kind === "scalar" ? value.text : NaN).toString(16)
      .padStart(2, "0")
  ).join(" ");
  return { kind: "scalar", type: "Buffer", text, value: text, start, end };
}

/** The value that a call only spells, such as `new Set([1])` or `np.int64(1)`. Any other call stays as it is. */
export function simplifyCall(name: string, call: Collection): Literal {
  const { members, start, end } = call;
  if (members.length === 0) return fromGroup(name, call) ?? call;
  if (members.length > 1 || members[0].key) return call;
  const value = { ...members[0].value, start, end };
  // Node 26 names a proxy, and earlier versions show only its target.
  if (name === "Proxy") return value;
  if (value.kind === "omission") return fromGroup(name, call) ?? call;
  if (value.kind === "group") {
    return COLLECTION.test(value.type) && fromGroup(name, value) || call;
  }
  const dtype = NUMPY.exec(name)?.[1];
  if (dtype) return { ...value, dtype };
  const [type, text] = fromScalar(name, value) ?? [];
  return type ? { ...value, type, text, value: text } : call;
}
