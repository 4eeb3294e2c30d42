// Among the events of a call that a server has queued, this marks where a checkpoint was saved.
import type { SavedEvent } from "../../runs/saved-events.js";

export function rowEvent(seq: number): SavedEvent {
  return { type: "row", step: 0, path: [], details: seq, overwrites: [] };
}

export function rowOf({ type, details }: SavedEvent): number | undefined {
  return type === "row" ? (details as number) : undefined;
}
