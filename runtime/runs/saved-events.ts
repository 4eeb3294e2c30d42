// An event of a stream as JSON, for a reader in another process.
import { isOverwrite, overwrite } from "../dsl/commands.js";
import type { Json } from "../dsl/saved.js";
import type { StreamEvent } from "../engine/execution.js";
import type { Values } from "../engine/machine.js";
import type { Codec } from "../saving/codec.js";

export interface SavedEvent extends StreamEvent {
  details: Json;
  /** The fields of an update whose write is an `overwrite`. */
  overwrites: string[];
}

function mapWrites(update: Values, change: (write: unknown, field: string) => unknown): Values {
  return Object.fromEntries(Object.entries(update).map(([field, write]) => [field, change(write, field)]));
}

export function saveEvent(codec: Codec, { type, step, path, ...details }: StreamEvent): SavedEvent {
  const { update } = details as { update?: Values };
  if (!update) return { type, step, path, details: codec.encode(details, `The ${type} event`), overwrites: [] };
  const overwrites = Object.keys(update).filter((field) => isOverwrite(update[field]));
  const plain = mapWrites(update, (write) => (isOverwrite(write) ? write.value : write));
  const given = overwrites.length > 0 ? { ...details, update: plain } : details;
  return { type, step, path, details: codec.encode(given, `The ${type} event`), overwrites };
}

export function loadEvent(codec: Codec, { type, step, path, details, overwrites }: SavedEvent): StreamEvent {
  const loaded = codec.decode(details) as { update: Values };
  if (overwrites.length > 0)
    loaded.update = mapWrites(loaded.update, (write, field) => (overwrites.includes(field) ? overwrite(write) : write));
  return { type, step, path, ...loaded };
}
