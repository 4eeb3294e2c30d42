// Where a value comes from, as far as model calls go. With no packages there are no types to know a model by.
import type { ts } from "../../../typescript/index.js";

/** `key` is the property of it that was read last, which is the method if it is then called. */
export type Provenance =
  /** Data, or a thing of the host or of a package that is not known for models. */
  | { kind: "plain"; key?: string }
  | { kind: "unknown"; key?: string }
  /** `most` is the model calls in one use. `made` is the `placeId` of the call that made it, for a prebuilt agent. */
  | { kind: "runnable"; most: number; made?: string | undefined; key?: string }
  /** What a package for models exports. With no `name`, it is the module. */
  | { kind: "export"; module: string; name: string; key?: string }
  /** One of the project's functions or classes, or an instance of one. */
  | { kind: "code"; node: ts.Node; key?: "bind" | "call" }
  | { kind: "collection"; entries: Entry[]; key?: string };

/** All that a value may be. It is worked out only when asked for. */
export type Traced = () => Provenance[];

export interface Entry {
  /** Absent for an item, and where it is not known. */
  key: string | undefined;
  value: Traced;
  /** It stands for any number of items. */
  many?: boolean;
}

export const PLAIN: Provenance[] = [{ kind: "plain" }];
export const UNKNOWN: Provenance[] = [{ kind: "unknown" }];

/** Stands for a key that is computed. */
export const ANY_KEY = "[]";

export function runnable(most: number, made?: string): Provenance[] {
  return [{ kind: "runnable", most, made }];
}

export function placeId(node: ts.Node): string {
  return `${node.getSourceFile().fileName} ${node.pos} ${node.end}`;
}

/** The better of two accounts of one value. */
export function orElse(first: Provenance[], second: Traced): Provenance[] {
  const isKnown = (all: Provenance[]): boolean => all.length > 0 && all.every(({ kind }) => kind !== "unknown");
  if (isKnown(first)) return first;
  const other = second();
  return isKnown(other) ? other : first.length > 0 ? first : UNKNOWN;
}

export function memberOf(owners: readonly Provenance[], key: string): Provenance[] {
  const ofOne = (owner: Provenance): Provenance[] => {
    if (owner.kind === "plain") return [{ kind: "plain", key }];
    if (owner.kind === "export") return [owner.name ? { ...owner, key } : { ...owner, name: key }];
    if (owner.kind === "unknown" || owner.key !== undefined) return [{ kind: "unknown", key }];
    if (owner.kind === "runnable") return [{ ...owner, key }];
    if (owner.kind === "code")
      return /^(bind|call|apply)$/.test(key)
        ? [{ ...owner, key: key === "bind" ? key : "call" }]
        : [{ kind: "unknown", key }];
    const named = owner.entries.filter((entry) => key === ANY_KEY || entry.key === key);
    const unnamed = owner.entries.filter((entry) => key !== ANY_KEY && entry.key === undefined);
    if (named.length === 0 && (key in Array.prototype || key in Map.prototype || key in Set.prototype))
      return [{ ...owner, key }];
    const found = [...named, ...unnamed].flatMap(({ value }) => value());
    return found.length > 0 ? found : [{ kind: "unknown", key }];
  };
  return [...new Set(owners.flatMap(ofOne))];
}

/** Some values, and all that the collections among them hold. */
export function withContents(values: readonly Provenance[]): Provenance[] {
  const found = new Set(values);
  for (const value of found) {
    if (value.kind !== "collection") continue;
    // A collection that holds itself may be traced anew on each round.
    if (found.size > MOST_CONTENTS) return runnable(Infinity);
    for (const inner of value.entries.flatMap((entry) => entry.value())) found.add(inner);
  }
  return [...found];
}

const MOST_CONTENTS = 5000;
