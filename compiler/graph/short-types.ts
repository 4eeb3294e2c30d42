// `ValueType`s as a module writes them. The result hangs on the values that the types allow, and not on their names, on the
// order of their members, or on the order in which the checker has met them, so that a cosmetic edit leaves a module alone.
import { ANY_OBJECT, type ShortType } from "./accepts.js";
import type { ValueType } from "./changes.js";
import { groupBy, memo } from "./collections.js";

/** Anything goes below the level of a type at which it passes so many parts. A longer list of literals becomes their kind. */
const [MOST_PARTS, MOST_LITERALS] = [1000, 500];
/** A type that is used twice is written once, if its text is longer than this. */
const LONGEST_REPEATED = 80;

/** A type, with a place for each of its parts. */
interface Piece {
  parts: Piece[];
  write(parts: ShortType[]): ShortType;
  isUnion?: boolean;
  /** Pieces of one rank allow the same values. */
  rank: number;
}

/** A type's parts, and how it is written given theirs. */
type Layout = Pick<Piece, "write" | "isUnion"> & { parts: ValueType[] };

export function shorten(wholes: readonly ValueType[]): { types: ShortType[]; shared: ShortType[] } {
  const all: Piece[] = [];
  const roots = wholes.map((whole) => piecesOf(whole, all));
  rank(all);
  const uses = new Map<number, number>();
  const recursive = new Set<number>();
  const open = new Set<number>();
  const count = (piece: Piece): void => {
    uses.set(piece.rank, (uses.get(piece.rank) ?? 0) + 1);
    if (open.has(piece.rank)) recursive.add(piece.rank);
    if (uses.get(piece.rank)! > 1) return;
    open.add(piece.rank);
    partsOf(piece).forEach(count);
    open.delete(piece.rank);
  };
  roots.forEach(count);

  const shared: ShortType[] = [];
  const written = new Map<number, ShortType>();
  const write = (piece: Piece): ShortType => {
    if (written.has(piece.rank)) return written.get(piece.rank)!;
    const place = recursive.has(piece.rank) ? shared.push("unknown") - 1 : undefined;
    if (place !== undefined) written.set(piece.rank, { shared: place });
    const type = piece.write(partsOf(piece).map(write));
    const isShared = uses.get(piece.rank)! > 1 && JSON.stringify(type).length > LONGEST_REPEATED;
    if (place !== undefined) shared[place] = type;
    else written.set(piece.rank, isShared ? { shared: shared.push(type) - 1 } : type);
    return written.get(piece.rank)!;
  };
  return { types: roots.map(write), shared };
}

function piecesOf(whole: ValueType, all: Piece[]): Piece {
  let level: ValueType[] = [];
  const pieceOf = memo((type: ValueType): Piece => {
    level.push(type);
    all.push({ parts: [], write: () => "unknown", rank: 0 });
    return all.at(-1)!;
  });
  const root = pieceOf(whole);
  for (let size = 0; level.length > 0;) {
    const layouts = level.map((type) => [type, layoutOf(type)] as const);
    level = [];
    size += layouts.reduce((sum, [, { parts }]) => sum + parts.length, 0);
    for (const [type, layout] of layouts) {
      if (size <= MOST_PARTS || layout.parts.length === 0)
        Object.assign(pieceOf(type), layout, { parts: layout.parts.map(pieceOf) });
    }
  }
  return root;
}

/** Splits the pieces by their text and the ranks of their parts, until that splits them no further. */
function rank(all: readonly Piece[]): void {
  for (let ranks = 0; ;) {
    const number = ({ rank }: Piece): string => String(rank).padStart(7, "0");
    const textOf = (piece: Piece): string =>
      number(piece) + JSON.stringify(piece.write(partsOf(piece).map(number) as ShortType[]));
    const groups = [...groupBy(all, textOf)].sort(([a], [b]) => (a < b ? -1 : 1));
    for (const [at, [, pieces]] of groups.entries()) for (const piece of pieces) piece.rank = at;
    if (groups.length === ranks) return;
    ranks = groups.length;
  }
}

function partsOf({ parts, isUnion }: Piece): Piece[] {
  return isUnion
    ? [...new Map(parts.map((part) => [part.rank, part])).values()].sort((a, b) => a.rank - b.rank)
    : parts;
}

function plain(type: ShortType): Layout {
  return { parts: [], write: () => type };
}

function layoutOf(type: ValueType): Layout {
  if (typeof type === "string") return plain(type === "any" ? "unknown" : type);
  if (type === ANY_OBJECT) return plain("object");
  if ("is" in type || "anyOf" in type) return layoutOfUnion(membersOf(type));
  if ("matches" in type) return plain(type.template ?? "string");
  if ("setOf" in type) return { parts: [type.setOf], write: ([item]) => ({ setOf: item! }) };
  if ("mapOf" in type) return { parts: [...type.mapOf], write: ([key, value]) => ({ mapOf: [key!, value!] }) };
  const rest = type.rest ? [type.rest] : [];
  const restOf = (parts: ShortType[]): { rest?: ShortType } => (type.rest ? { rest: parts.at(-1)! } : {});
  if ("items" in type) {
    const { items, least } = type;
    if (items.length + least === 0 && type.rest) return { parts: rest, write: ([item]) => ({ listOf: item! }) };
    return {
      parts: [...items, ...rest],
      write: (parts) => ({ items: parts.slice(0, items.length), least, ...restOf(parts) }),
    };
  }
  if (type.classes) return plain({ instanceOf: type.classes[0]! });
  if (type.properties.length === 0 && !type.rest) return plain("unknown");
  const properties = type.properties
    .toSorted(([a], [b]) => (a < b ? -1 : 1))
    .map(([name, part]) => ({ name, part: withoutUndefined(part), isOptional: mayBeUndefined(part) }));
  return {
    parts: [...properties.map(({ part }) => part), ...rest],
    write(parts) {
      const [has, may] = [false, true].map((wanted) =>
        properties.flatMap(({ name, isOptional }, at) => (isOptional === wanted ? [[name, parts[at]!] as const] : [])),
      );
      return {
        has: Object.fromEntries(has!),
        ...(may!.length > 0 && { may: Object.fromEntries(may!) }),
        ...restOf(parts),
      };
    },
  };
}

/** Its literals come first, in one list. */
function layoutOfUnion(members: readonly ValueType[]): Layout {
  if (members.includes("any") || members.includes("unknown")) return plain("unknown");
  const values = new Set(
    members.flatMap((member) => (typeof member === "object" && "is" in member ? [member.is] : [])),
  );
  const others = members.filter((member) => typeof member !== "object" || !("is" in member));
  const named: ShortType[] = [];
  if (values.has(true) && values.delete(false) && values.delete(true)) named.push("boolean");
  if (values.delete(null)) named.push("null");
  if (values.delete(undefined)) named.push("undefined");
  const among = ([...values] as (string | number | boolean)[]).sort((a, b) =>
    typeof a === typeof b ? (a < b ? -1 : 1) : typeof a < typeof b ? -1 : 1,
  );
  if (among.length > MOST_LITERALS) named.unshift(...new Set(among.map((value) => typeof value as ShortType)));
  else if (among.length > 0) named.unshift({ among });
  return {
    parts: others,
    isUnion: true,
    write(parts) {
      const anyOf = [...parts, ...named];
      return anyOf.includes("unknown") ? "unknown" : anyOf.length === 1 ? anyOf[0]! : { anyOf };
    },
  };
}

function membersOf(type: ValueType): ValueType[] {
  return typeof type === "object" && "anyOf" in type ? type.anyOf.flatMap(membersOf) : [type];
}

function isUndefined(type: ValueType): boolean {
  return typeof type === "object" && "is" in type && type.is === undefined;
}

function mayBeUndefined(type: ValueType): boolean {
  return membersOf(type).some((member) => member === "any" || member === "unknown" || isUndefined(member));
}

export function withoutUndefined(type: ValueType): ValueType {
  const all = membersOf(type);
  const members = all.filter((member) => !isUndefined(member));
  return members.length === 1 ? members[0]! : members.length === all.length ? type : { anyOf: members };
}
