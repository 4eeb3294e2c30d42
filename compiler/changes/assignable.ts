// Whether every saved value of one type is a value of another. The two come from different programs, so it goes by structure.
import type { Misfit } from "../diagnostics/wording/changes.js";
import type { ListType, ObjectType, SavedType, ValueType } from "../graph/changes.js";

type Part = Pick<Misfit, "path" | "found" | "expected">;

const UNDEFINED: ValueType = { is: undefined };
const NEVER: ValueType = { anyOf: [] };
/** How many unions among an object's properties are taken apart, to match it with the members of a union. */
const MOST_SPLITS = 3;

/** Nothing if the old type fits, or if either is not known. */
export function misfitOf(old: SavedType | undefined, now: SavedType | undefined): Misfit | undefined {
  const part = old && now && new Comparer().compare(old.values, now.values);
  return part && { ...part, old: old.text, now: now.text };
}

/** The same, where an `any` in the old type is not taken on trust. */
export function surelyFits(old: SavedType, now: SavedType | undefined): boolean {
  return !now || !new Comparer(false).compare(old.values, now.values);
}

class Comparer {
  private readonly trustsAny: boolean;
  /** A pair that is being compared is taken to fit, which is what ends a recursive type. */
  private readonly results = new Map<ValueType, Map<ValueType, Part | undefined>>();
  private readonly fitting: [ValueType, ValueType][] = [];

  constructor(trustsAny = true) {
    this.trustsAny = trustsAny;
  }

  compare(old: ValueType, now: ValueType): Part | undefined {
    if (old === now || (old === "any" && this.trustsAny) || now === "any" || now === "unknown") return undefined;
    const known = this.results.get(old) ?? new Map<ValueType, Part | undefined>();
    this.results.set(old, known);
    if (known.has(now)) return known.get(now);
    known.set(now, undefined);
    const mark = this.fitting.push([old, now]);
    const result = this.compareAnew(old, now, 0);
    // What has fitted since may have done so only on this assumption.
    if (result)
      for (const [a, b] of this.fitting.splice(mark)) if (!this.results.get(a)!.get(b)) this.results.get(a)!.delete(b);
    known.set(now, result);
    return result;
  }

  private compareAnew(old: ValueType, now: ValueType, splits: number): Part | undefined {
    const whole = { path: "", found: describe(old), expected: describe(now) };
    if (typeof old === "object" && "anyOf" in old) return first(old.anyOf, (member) => this.compare(member, now));
    if (typeof now === "string") return primitiveOf(old) === now ? undefined : whole;
    if ("anyOf" in now) return this.compareWithUnion(old, now, splits, whole);
    if ("properties" in now && now.properties.length === 0 && !now.rest && !now.classes)
      return old === "unknown" || (typeof old === "object" && "is" in old && old.is == null) ? whole : undefined;
    if (typeof old === "string") return whole;
    if ("is" in now) return "is" in old && old.is === now.is ? undefined : whole;
    if ("matches" in now) {
      const isMatch = "is" in old && typeof old.is === "string" && new RegExp(now.matches, "s").test(old.is);
      return isMatch || ("matches" in old && old.matches === now.matches) ? undefined : whole;
    }
    if ("setOf" in now) return "setOf" in old ? this.at("[]", old.setOf, now.setOf) : whole;
    if ("mapOf" in now)
      return "mapOf" in old ? first([0, 1] as const, (side) => this.at("[]", old.mapOf[side], now.mapOf[side])) : whole;
    if ("items" in now) return "items" in old && old.least >= now.least ? this.compareLists(old, now) : whole;
    const isOfClass = "properties" in old && (!now.classes || old.classes?.includes(now.classes[0]!));
    return isOfClass ? this.compareObjects(old, now) : whole;
  }

  private compareWithUnion(
    old: ValueType,
    now: { anyOf: readonly ValueType[] },
    splits: number,
    whole: Part,
  ): Part | undefined {
    const parts = now.anyOf.map((member) => this.compare(old, member));
    if (parts.includes(undefined)) return undefined;
    // `{ kind: "a" | "b" }` fits `{ kind: "a" } | { kind: "b" }`.
    const cases = splits < MOST_SPLITS && now.anyOf.filter(isObject).length > 1 ? casesOf(old) : [];
    if (cases.length > 0) return first(cases, (one) => this.compareAnew(one, now, splits + 1));
    const inner = parts.filter((part) => part!.path !== "");
    return inner.length === 1 ? inner[0] : whole;
  }

  private compareLists(old: ListType, now: ListType): Part | undefined {
    const places = Array.from({ length: Math.max(old.items.length, now.items.length) + 1 }, (_, at) => at);
    return first(places, (at) => {
      const step = at < places.length - 1 ? `[${at}]` : "[]";
      return this.at(step, old.items[at] ?? old.rest ?? NEVER, now.items[at] ?? now.rest ?? NEVER);
    });
  }

  private compareObjects(old: ObjectType, now: ObjectType): Part | undefined {
    const [had, has] = [new Map(old.properties), new Map(now.properties)];
    const absent: ValueType = old.rest ? { anyOf: [UNDEFINED, old.rest] } : UNDEFINED;
    const others = old.properties.filter(([name]) => !has.has(name));
    // A property that was optional is not there when it is unset.
    const rest: ValueType = now.rest ? { anyOf: [now.rest, UNDEFINED] } : "any";
    return (
      first(now.properties, ([name, type]) => this.at(`.${name}`, had.get(name) ?? absent, type)) ??
      first(others, ([name, type]) => this.at(`.${name}`, type, rest)) ??
      this.at("[]", old.rest ?? NEVER, now.rest ?? "any")
    );
  }

  private at(step: string, old: ValueType, now: ValueType): Part | undefined {
    const part = this.compare(old, now);
    return part && { ...part, path: step + part.path };
  }
}

function first<T>(items: readonly T[], partOf: (item: T) => Part | undefined): Part | undefined {
  for (const item of items) {
    const part = partOf(item);
    if (part) return part;
  }
  return undefined;
}

function isObject(type: ValueType): type is ObjectType {
  return typeof type === "object" && "properties" in type;
}

/** An object type once for each member of its first property that is a union. */
function casesOf(type: ValueType): ObjectType[] {
  if (!isObject(type)) return [];
  const membersOf = (part: ValueType): readonly ValueType[] =>
    typeof part === "object" && "anyOf" in part ? part.anyOf : [];
  const at = type.properties.findIndex(([, part]) => membersOf(part).length > 1);
  const [name, union] = type.properties[at] ?? ["", NEVER];
  return membersOf(union).map((member) => ({ ...type, properties: type.properties.with(at, [name, member]) }));
}

function primitiveOf(type: ValueType): string | undefined {
  if (typeof type === "string") return type;
  return "is" in type ? typeof type.is : "matches" in type ? "string" : undefined;
}

function describe(type: ValueType): string {
  if (typeof type === "string") return type;
  if ("is" in type) return typeof type.is === "string" ? JSON.stringify(type.is) : String(type.is);
  if ("anyOf" in type) {
    const members = [...new Set(type.anyOf.map(describe))];
    const shown = members.length > 6 ? [...members.slice(0, 5), "…"] : members;
    return shown.join(" | ").replace("false | true", "boolean") || "nothing";
  }
  if ("properties" in type) return type.classes?.[0] ?? "an object";
  if ("items" in type) return type.items.length > 0 ? `a tuple of ${type.items.length}` : "a list";
  return "matches" in type ? "text of a pattern" : "setOf" in type ? "Set" : "Map";
}
