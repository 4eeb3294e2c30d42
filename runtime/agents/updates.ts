import type { FieldKind } from "../dsl/fields.js";
import type { Values } from "../engine/machine.js";
import { fold } from "../engine/features/fold.js";

/** Holds the writes that follow an update and cannot be joined to it. It survives a spread of that update. */
export const LATER = Symbol.for("graphc.later");

/** Several updates as the one that a node returns. */
export function asOneUpdate(updates: readonly Values[], kinds: Readonly<Record<string, FieldKind>>): Values {
  const [first, ...later] = fold(updates, kinds);
  return later.length > 0 ? { ...first, [LATER]: later } : first!;
}
