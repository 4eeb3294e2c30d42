// How a value says which calls and settings it comes from.
import type { Origin, Single, Value } from "./values.js";

/** A value and all that it holds, apart from the insides of what `skip` picks. */
export function singlesIn(value: Value, skip: (one: Value) => boolean = () => false): Single[] {
  const found = new Set<Value>([value]);
  for (const one of found) for (const part of skip(one) ? [] : partsOf(one)) found.add(part);
  return [...found].filter((one) => one.kind !== "choice");
}

export function partsOf(value: Value): Value[] {
  switch (value.kind) {
    case "choice":
      return value.options.map(([, single]) => single);
    case "object":
      return [...[...value.properties.values()].map((property) => property.value), ...(value.others ?? [])];
    case "list":
      return value.items.map((item) => item.value);
    case "goto":
      return [value.to, value.update];
    case "send":
      return [value.payload];
    case "promise":
    case "overwrite":
      return [value.value];
    default:
      return [];
  }
}

/** What a value can be, or can come to if it is a promise. */
export function outcomesOf(value: Value): Single[] {
  return value.kind === "choice" || value.kind === "promise" ? partsOf(value).flatMap(outcomesOf) : [value];
}

export function ownOrigins(single: Single): readonly Origin[] {
  return ("origins" in single && single.origins) || [];
}

/** Only a plain value or an unknown one says what it comes from. */
export function isUntraced({ kind }: Single): boolean {
  return kind !== "constant" && kind !== "unknown" && kind !== "absent";
}

/** Whether `tagged` would leave no sign of which of its outcomes a value has. */
export function hidesChoice(value: Value): boolean {
  return outcomesOf(value).filter(isUntraced).length > 1;
}

export function tagged(value: Value, origins: readonly Origin[]): Value {
  if (origins.length === 0) return value;
  if (value.kind !== "choice") return taggedSingle(value, origins);
  return { kind: "choice", options: value.options.map(([guard, single]) => [guard, taggedSingle(single, origins)]) };
}

function taggedSingle(single: Single, origins: readonly Origin[]): Single {
  if (single.kind === "promise") return { ...single, value: tagged(single.value, origins) };
  if (single.kind !== "constant" && single.kind !== "unknown") return single;
  return { ...single, origins: [...new Set([...ownOrigins(single), ...origins])] };
}

/** One of two equal values, which stands for both. */
export function taggedLike(kept: Single, other: Single): Single {
  const origins = ownOrigins(other);
  return origins.some((one) => !ownOrigins(kept).includes(one)) ? taggedSingle(kept, origins) : kept;
}
