// Reads a value by a type. Each part of the value meets each part of the type at most once, so time is linear in its size:
// a type is a tree but for its `shared` parts, and what those have given is remembered.
import type { ShortObject, ShortType, ShortTypes } from "../engine/accepts.js";
import type { Values } from "../engine/machine.js";
import { isUpdate } from "../engine/task.js";
import { bigintFrom, instanceFrom, isBinary, isInstance } from "./instances.js";
import { fitsTemplate } from "./templates.js";
import { either, kindOf, wordsFor, type Key } from "./words.js";

/** A checkpoint holds nothing deeper. */
const DEEPEST = 500;

/** Where a value does not fit, and why. Most are dropped for another member of a union, so the words come late. */
export class Misfit {
  readonly depth: number;
  readonly problem: () => string;
  private readonly within: readonly [Key, Misfit] | undefined;

  constructor(problem: () => string, within?: readonly [Key, Misfit]) {
    this.problem = problem;
    this.within = within;
    this.depth = within ? within[1].depth + 1 : 0;
  }

  at(key: Key): Misfit {
    return new Misfit(this.problem, [key, this]);
  }

  get path(): Key[] {
    const path: Key[] = [];
    for (let step = this.within; step; step = step[1].within) path.push(step[0]);
    return path;
  }
}

export interface Manner {
  /** The value is no JSON but the real thing, so nothing is converted. */
  isReal?: boolean;
  /** An object may have keys that its type lacks. */
  isOpen?: boolean;
}

export function entryOf<T>(entries: Readonly<Record<string, T>> | undefined, name: string): T | undefined {
  return entries && Object.hasOwn(entries, name) ? entries[name] : undefined;
}

export class Reader {
  private readonly shared: readonly ShortType[];
  private readonly manner: Manner;
  private readonly results: Map<unknown, unknown>[] = [];
  private depth = 0;

  constructor(shared: readonly ShortType[] = [], manner: Manner = {}) {
    this.shared = shared;
    this.manner = manner;
  }

  /** With no union and nothing shared among them. */
  membersOf(type: ShortType): ShortType[] {
    if (typeof type === "string") return [type];
    if ("shared" in type) return this.membersOf(this.shared[type.shared]!);
    return "anyOf" in type ? type.anyOf.flatMap((member) => this.membersOf(member)) : [type];
  }

  /** Gives a `Misfit`, or the value. That is the very one that came if nothing in it had to be converted. */
  read(value: unknown, type: ShortType): unknown {
    if (typeof type === "string") return this.readPlain(value, type);
    if ("shared" in type) return this.readShared(value, type.shared);
    if ("anyOf" in type) return this.readUnion(value, type);
    if ("among" in type) return type.among.includes(value as string) ? value : this.misfit(value, type);
    if ("texts" in type)
      return typeof value === "string" && fitsTemplate(value, type) ? value : this.misfit(value, type);
    const isObject = typeof value === "object" && value !== null;
    if ("instanceOf" in type) {
      if (isObject && !isUpdate(value) && isInstance(type.instanceOf, value)) return value;
      return (!this.manner.isReal && instanceFrom(type.instanceOf, value)) || this.misfit(value, type);
    }
    if (!isObject || !this.isOfKind(value, type)) return this.misfit(value, type);
    if ("has" in type) return this.readObject(value as Values, type);
    if ("listOf" in type) return this.readItems(value as unknown[], () => type.listOf);
    if ("mapOf" in type) return this.readMap(value, type.mapOf);
    if ("setOf" in type) {
      const items = this.readItems([...(value as unknown[])], () => type.setOf);
      return items instanceof Misfit ? items : new Set(items);
    }
    const { length } = value as unknown[];
    if (length < type.least || (!type.rest && length > type.items.length))
      return new Misfit(() => `must be ${wordsFor([type])}, and has ${length}`);
    return this.readItems(value as unknown[], (at) => type.items[at] ?? type.rest!);
  }

  private misfit(value: unknown, type: ShortType): Misfit {
    return new Misfit(() => {
      const members = this.membersOf(type);
      const isNear = members.some((one) => this.isOfKind(value, one));
      const found = value === undefined ? "missing" : kindOf(value).replace(/^an? /, isNear ? "another " : "$&");
      return `must be ${wordsFor(members)}, and is ${found}`;
    });
  }

  /** Whether a value is of the right sort for a member, whatever its parts are. */
  private isOfKind(value: unknown, type: ShortType): boolean {
    if (typeof type === "string") return false;
    if ("among" in type) return type.among.some((one) => typeof one === typeof value);
    if ("texts" in type) return typeof value === "string";
    const isList = Array.isArray(value);
    if ("has" in type) return typeof value === "object" && value !== null && !isList;
    if ("listOf" in type || "items" in type) return isList;
    const converts = !this.manner.isReal;
    if ("setOf" in type) return value instanceof Set || (converts && isList);
    if ("mapOf" in type) return value instanceof Map || (converts && (isList || isUpdate(value)));
    const name = "instanceOf" in type && converts ? type.instanceOf : "";
    return name === "Date" ? typeof value === "string" : isBinary(name) && isList;
  }

  private readPlain(value: unknown, type: ShortType & string): unknown {
    const { isReal } = this.manner;
    // `JSON.parse` makes Infinity of 1e999.
    const isOutOfRange = typeof value === "number" && !isReal && !Number.isFinite(value);
    if (type === "unknown" || (value === null ? type === "null" : typeof value === type && !isOutOfRange)) return value;
    return (type === "bigint" && !isReal ? bigintFrom(value) : undefined) ?? this.misfit(value, type);
  }

  private readShared(value: unknown, place: number): unknown {
    if (typeof value !== "object") return this.read(value, this.shared[place]!);
    const results = (this.results[place] ??= new Map());
    if (!results.has(value)) results.set(value, this.read(value, this.shared[place]!));
    return results.get(value);
  }

  private readPart(value: unknown, type: ShortType, key: Key): unknown {
    if (this.depth >= DEEPEST) return new Misfit(() => `is nested more than ${DEEPEST} deep`).at(key);
    this.depth++;
    const result = this.read(value, type);
    this.depth--;
    return result instanceof Misfit ? result.at(key) : result;
  }

  private readItems(items: unknown[], typeAt: (at: number) => ShortType): unknown[] | Misfit {
    let made = items;
    for (let at = 0; at < items.length; at++) {
      const item = this.readPart(items[at], typeAt(at), at);
      if (item instanceof Misfit) return item;
      if (Object.is(item, items[at])) continue;
      if (made === items) made = [...items];
      made[at] = item;
    }
    return made;
  }

  private readMap(value: object, [key, held]: readonly [ShortType, ShortType]): unknown {
    if (!isUpdate(value)) {
      const pair = { items: [key, held], least: 2 };
      const pairs = this.readItems([...(value as unknown[])], () => pair);
      return pairs instanceof Misfit ? pairs : new Map(pairs as [unknown, unknown][]);
    }
    const map = new Map<unknown, unknown>();
    for (const [name, part] of Object.entries(value)) {
      const asText = this.read(name, key);
      const isNumber = asText instanceof Misfit && String(Number(name)) === name;
      const read = isNumber ? this.read(Number(name), key) : asText;
      if (read instanceof Misfit) return new Misfit(() => `has a key that ${read.problem()}`).at(name);
      const item = this.readPart(part, held, name);
      if (item instanceof Misfit) return item;
      map.set(read, item);
    }
    return map;
  }

  private readObject(value: Values, { has, may, rest }: ShortObject): unknown {
    const changed: [string, unknown][] = [];
    for (const key of Object.keys(value)) {
      const type = entryOf(has, key) ?? (value[key] === undefined ? "unknown" : (entryOf(may, key) ?? rest));
      if (!type && this.manner.isOpen) continue;
      if (!type) return unknownKey(Object.keys({ ...has, ...may })).at(key);
      const part = this.readPart(value[key], type, key);
      if (part instanceof Misfit) return part;
      if (!Object.is(part, value[key])) changed.push([key, part]);
    }
    const isPlain = isUpdate(value);
    const lacking = Object.keys(has).find((key) => !(isPlain ? Object.hasOwn(value, key) : key in value));
    if (lacking !== undefined) return this.misfit(undefined, has[lacking]!).at(lacking);
    // Both of these define `__proto__` as a key, where assigning would set the prototype.
    return changed.length > 0 && isPlain ? { ...value, ...Object.fromEntries(changed) } : value;
  }

  /** A member that takes the value as it is goes before one that converts it. */
  private readUnion(value: unknown, union: { readonly anyOf: readonly ShortType[] }): unknown {
    const results: unknown[] = [];
    for (const member of union.anyOf) {
      results.push(this.read(value, member));
      if (Object.is(results.at(-1), value)) return value;
    }
    return results.find((result) => !(result instanceof Misfit)) ?? this.nearest(value, union, results as Misfit[]);
  }

  /** The misfit of the member that was most likely meant. */
  private nearest(value: unknown, union: { readonly anyOf: readonly ShortType[] }, misfits: Misfit[]): Misfit {
    let near = union.anyOf.flatMap((member, at) => {
      const [type, other] = this.membersOf(member);
      const keys: ShortTypes = typeof type === "object" && "has" in type ? { ...type.has, ...type.may } : {};
      const isNear = typeof value === "object" && type && !other && this.isOfKind(value, type);
      return isNear ? [{ keys, misfit: misfits[at]! }] : [];
    });
    if (near.length === 0) return this.misfit(value, union);
    if (!isUpdate(value)) return near.reduce((a, b) => (b.misfit.depth > a.misfit.depth ? b : a)).misfit;
    for (const key of Object.keys(near[0]!.keys)) {
      const tags = near.map(({ keys }) => entryOf(keys, key) ?? "unknown");
      if (near.length === 1 || !tags.every((tag) => typeof tag === "object" && "among" in tag)) continue;
      const fitting = near.filter((_, at) => tags[at]!.among.includes(entryOf(value, key) as string));
      if (fitting.length === 0 && Object.hasOwn(value, key)) return this.misfit(value[key], { anyOf: tags }).at(key);
      if (fitting.length > 0) near = fitting;
    }
    const scored = near.map(({ keys, misfit }) => ({
      misfit,
      known: Object.keys(keys).filter((key) => Object.hasOwn(value, key)).length,
    }));
    return scored.reduce((a, b) => ((b.known - a.known || b.misfit.depth - a.misfit.depth) > 0 ? b : a)).misfit;
  }
}

export function unknownKey(known: readonly string[]): Misfit {
  const keys = (): string => either(known.map((key) => JSON.stringify(key)));
  return new Misfit(() => `is not known; ${known.length > 0 ? `a key here is ${keys()}` : "there are no keys here"}`);
}
