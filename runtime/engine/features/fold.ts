import { isOverwrite, overwrite } from "../../dsl/commands.js";
import type { FieldKind } from "../../dsl/fields.js";
import type { Values } from "../machine.js";
import { addend, appended, merged } from "../reducers.js";

/** A removal, or an `overwrite`, means something else once later messages share its write. */
function onlyAdds(write: unknown): boolean {
  return Array.isArray(write) && write.every((message: { type: string }) => message.type !== "remove");
}

/**
 * Joins some updates into one with the same effect. Two writes to a field with a reducer of its own cannot be
 * joined without running that reducer again, so the second starts a new update.
 */
export function fold(updates: readonly Values[], kinds: Readonly<Record<string, FieldKind>>): Values[] {
  const folded = [new Map<string, unknown>()];
  const copies = new Set();
  const join = (kind: FieldKind | undefined, first: unknown, second: unknown): unknown => {
    if (isOverwrite(first)) return overwrite(join(kind, first.value, second));
    if (kind === "sum") return addend(first) + addend(second);
    return kind === "merge" ? merged(first, second, copies) : appended(first as unknown[], second, copies);
  };
  for (const [field, write] of updates.flatMap((update) => Object.entries(update))) {
    const kind = kinds[field];
    const last = folded.at(-1)!;
    if (write === undefined && kind !== "value") continue;
    if (!last.has(field) || kind === "value" || isOverwrite(write)) last.set(field, write);
    else if (kind === "messages" ? onlyAdds(last.get(field)) : kind !== "reducer" && kind !== undefined)
      last.set(field, join(kind, last.get(field), write));
    else folded.push(new Map([[field, write]]));
  }
  return folded.map((update) => Object.fromEntries(update));
}
