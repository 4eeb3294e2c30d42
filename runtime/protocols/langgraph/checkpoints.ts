// How clients name a checkpoint.
import type { Values } from "../../engine/machine.js";
import { badRequest, unsupported } from "../../hosts/http/errors.js";
import type { Fields } from "./fields.js";

/** The thread before its first input. An edit of the first message branches from it. */
export const EMPTY = "0";

/** Clients expect a UUID, and sort by it as text. */
const PREFIX = "00000000-0000-6000-8000-";

export function checkpointId(checkpoint: string): string {
  return PREFIX + checkpoint.padStart(12, "0");
}

export function checkpointJson(thread: string, checkpoint: string): Values {
  return { thread_id: thread, checkpoint_id: checkpointId(checkpoint), checkpoint_ns: "", checkpoint_map: null };
}

/** It also takes an id as the library gives it. */
export function parseCheckpoint(id: string, field: string): string {
  const digits = id.startsWith(PREFIX) ? id.slice(PREFIX.length) : id;
  if (!/^\d{1,12}$/.test(digits)) throw badRequest(field, "is not the id of one of this thread's checkpoints");
  return String(Number(digits));
}

/** Reads the keys that a `checkpoint` and a `configurable` have in common. */
export function readAddress(fields: Fields, thread: string): string | undefined {
  if ((fields.text("thread_id") ?? thread) !== thread)
    throw badRequest(fields.name("thread_id"), "is another thread's");
  if (fields.text("checkpoint_ns"))
    throw unsupported("the checkpoints of a subgraph, which are part of its graph's", fields.name("checkpoint_ns"));
  fields.refuse("checkpoint_map");
  const id = fields.text("checkpoint_id");
  return id === undefined ? undefined : parseCheckpoint(id, fields.name("checkpoint_id"));
}

/** From `checkpoint` or `checkpoint_id`. */
export function readCheckpoint(fields: Fields, thread: string): string | undefined {
  const inner = fields.inner("checkpoint");
  const [whole, id] = [readAddress(inner, thread), fields.text("checkpoint_id")];
  inner.end();
  return oneCheckpoint(whole, id === undefined ? undefined : parseCheckpoint(id, fields.name("checkpoint_id")));
}

export function oneCheckpoint(one: string | undefined, other: string | undefined): string | undefined {
  if (one !== undefined && other !== undefined && one !== other)
    throw badRequest("checkpoint_id", "is given twice, with two values");
  return one ?? other;
}
