// A stream's events go from the workers to the client through PostgreSQL.
import { isOverwrite, overwrite } from "../../dsl/commands.js";
import type { Execution } from "../../engine/execution.js";
import type { Values } from "../../engine/machine.js";
import type { Json } from "../../dsl/saved.js";
import type { Codec } from "../../saving/codec.js";
import type { Row } from "../../threads/storage.js";
import type { Ledger } from "./ledger.js";

export interface SavedEvent {
  type: string;
  step: number;
  path: readonly string[];
  details: Json;
  /** The fields of an update whose write is an `overwrite`. */
  overwrites: string[];
}

function mapWrites(update: Values, change: (write: unknown, field: string) => unknown): Values {
  return Object.fromEntries(Object.entries(update).map(([field, write]) => [field, change(write, field)]));
}

export function saveEvent(codec: Codec, { frame, path }: Execution, type: string, details: object): SavedEvent {
  const { update = {} } = details as { update?: Values };
  const overwrites = Object.keys(update).filter((field) => isOverwrite(update[field]));
  const plain = mapWrites(update, (write) => (isOverwrite(write) ? write.value : write));
  const given = overwrites.length > 0 ? { ...details, update: plain } : details;
  return { type, step: frame.step, path, details: codec.encode(given, `The ${type} event`), overwrites };
}

export function loadDetails(codec: Codec, { details, overwrites }: SavedEvent): object {
  const loaded = codec.decode(details) as { update: Values };
  if (overwrites.length === 0) return loaded;
  const update = mapWrites(loaded.update, (write, field) => (overwrites.includes(field) ? overwrite(write) : write));
  return { ...loaded, update };
}

export async function sealEvents(ledger: Ledger, call: string, events: SavedEvent[]): Promise<Uint8Array | undefined> {
  return events.length > 0 ? ledger.seal(events, `events ${call}`) : undefined;
}

/** The events that have come, in order. Each is given once. */
export async function* takeEvents(ledger: Ledger, call: string, signal: AbortSignal): AsyncGenerator<SavedEvent, void> {
  let rows: Row[] = [];
  while ((rows = await ledger.patiently(() => ledger.tables.nextEvents(call, rows), signal)).length > 0)
    for (const { data } of rows) yield* await ledger.unseal<SavedEvent[]>(data, `events ${call}`);
}
