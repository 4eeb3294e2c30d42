// What is known of a graph for the sake of threads that an earlier build has saved.
import type { AccessAhead, SavedTypes } from "../../runtime/engine/changes.js";
import type { Span } from "./span.js";

export type { AccessAhead, FieldTest, SavedTypes, Stage, ValueType } from "../../runtime/engine/changes.js";

/** A graph's `migrate`. A part is `null` if it cannot be read without running code. */
export interface Migration {
  span: Span;
  version: number | null | undefined;
  nodes: [old: string, now: string][] | null;
  /** The text of its function, without comments or layout. */
  state: string | null | undefined;
  /** Present if it has a version, or may. */
  savedTypes?: SavedTypes;
}

/** What lies ahead of pending work, for the fields that have no initial value. */
export interface Ahead {
  reads: AccessAhead[];
  writes: AccessAhead[];
}
