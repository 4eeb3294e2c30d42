// Reads a module's `readsAhead` and `writesAhead`. `graphc check --against` does so too, and so foresees what a thread is told.
import type { AccessAhead, Stage, StateTest } from "./changes.js";

/** Where one branch of a saved run stands. */
export interface Position {
  node: string;
  stage: Stage;
  /** 1 if it goes on only when the step that is under way has ended. */
  delay: number;
}

export type Timing = Pick<AccessAhead, "steps" | "joins">;

/** The accesses of a field that lie ahead of a position, with their steps counted from now. */
export function accessesFrom(
  all: readonly AccessAhead[],
  field: string,
  { node, stage, delay }: Position,
  kind: "read" | "write",
): AccessAhead[] {
  const own = all.filter((one) => one.field === field && one[stage]?.includes(node));
  return own.map((one) => ({ ...one, steps: delay + (one.steps ?? (kind === "read" ? 0 : Infinity)) }));
}

/** Whether the write of one branch is in the state by the time of another's read. */
export function precedes(write: Timing, read: Timing): boolean {
  return (write.steps ?? Infinity) <= (read.steps ?? 0) || !!read.joins?.some((join) => write.joins?.includes(join));
}

/** Whether a field's value passes a test, or may. */
export function mayPass([, test, other]: StateTest, value: unknown): boolean {
  if (test === "truthy" || test === "falsy") return Boolean(value) === (test === "truthy");
  if (typeof other !== "number") return (value === other) === (test === "===");
  // A comparison that must fail is listed as its opposite, which is the same only for numbers.
  if (typeof value !== "number" || Number.isNaN(value)) return true;
  return test === "!=="
    ? value !== other
    : value === other
      ? test.endsWith("=")
      : test[0] === (value < other ? "<" : ">");
}
