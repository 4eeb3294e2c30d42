// What tells a value from those that a loop has had before. A loop is followed until a pass brings no new trait.
import type { ts } from "../../typescript/index.js";
import type { Evaluator } from "./evaluator.js";
import { ALWAYS } from "./guards.js";
import { identity, type Single, type Value } from "./values.js";

/** Each pass of a loop may nest its containers one level deeper. */
const DEEPEST = 3;

const numbers = new WeakMap<ts.Node, number>();
let count = 0;

function numberOfNode(node: ts.Node): number {
  if (!numbers.has(node)) numbers.set(node, ++count);
  return numbers.get(node)!;
}

/** The first is that of the value itself. The others are those of what a copy holds. */
export function traitsOf(ev: Evaluator, value: Single, depth = 0): string[] {
  const own = ownTrait(value);
  if (ev.dialect) return [own];
  if ("born" in value && value.copiedSince === undefined) return [`${own} made at ${value.born.time}`];
  if (depth >= DEEPEST) return [own];
  const inner = partsOf(value).flatMap(([key, part]) =>
    ev.singles(part, ALWAYS).flatMap((single) => traitsOf(ev, single, depth + 1).map((one) => `${own} ${key}: ${one}`)),
  );
  return [own, ...new Set(inner.sort())];
}

function partsOf(value: Single): [key: string, held: Value][] {
  if (value.kind === "list") return value.items.map((item) => ["", item.value]);
  if (value.kind === "object") return [...value.properties].map(([key, held]) => [key, held.value]);
  if (value.kind === "send" || value.kind === "goto") return [["to", value.to]];
  if (value.kind === "promise") return [["", value.value]];
  if (value.kind !== "function" || value.copiedSince === undefined) return [];
  return [...value.scope!.slots].map(([declaration, slot]) => [`${numberOfNode(declaration)}`, slot.value]);
}

function ownTrait(value: Single): string {
  if (value.kind === "constant" || value.kind === "linear") return String(identity(value));
  if (!("node" in value)) return value.kind;
  const place = `#${numberOfNode(value.node)}`;
  return value.kind === "unknown"
    ? `${place} ${value.path?.name ?? value.partOf} ${value.range?.least} ${value.range?.most}`
    : place;
}
