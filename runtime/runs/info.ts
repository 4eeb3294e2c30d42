// The record of a queued run, as its callers see it.
import type { GraphError } from "../dsl/errors.js";
import type { Json } from "../dsl/saved.js";
import type { Interrupt } from "../engine/frame.js";
import type { Codec } from "../saving/codec.js";
import type { Envelope } from "../saving/envelope.js";
import { unescapeName } from "../saving/names.js";
import { loadFailure, saveFailure } from "../threads/failures.js";
import { loadQuestion } from "../threads/find.js";
import type { OpenSavedQuestion } from "../threads/summary.js";
import type { Ending, QueueRow, RunStatus } from "./queue.js";

export interface RunInfo {
  id: string;
  thread: string;
  graph: string;
  /** Counts the runs of its thread, from 1. */
  number: number;
  status: RunStatus;
  isOver: boolean;
  /** Its events are no longer kept. */
  isExpired: boolean;
  /** How often it has been started. More than once means that it was taken over. */
  starts: number;
  createdAt: Date;
  updatedAt: Date;
  /** The last checkpoint that it has saved. */
  checkpoint: string | undefined;
  /** The questions that it has paused on. */
  interrupts: Interrupt[];
  error: GraphError | undefined;
  /** The JSON that it was started with, for its caller's own use. */
  details: Readonly<Record<string, unknown>>;
}

/** How one start of a run has ended. `queued` with an `error` says why this process cannot do it. */
export interface Outcome {
  status: Ending["status"];
  questions?: OpenSavedQuestion[];
  error?: unknown;
}

interface SavedOutcome {
  questions?: OpenSavedQuestion[] | undefined;
  error?: Json | undefined;
}

export function sealOutcome(envelope: Envelope, codec: Codec, id: string, outcome: Outcome): Promise<Uint8Array> {
  const { questions, error } = outcome;
  const saved: SavedOutcome = { questions, error: error === undefined ? undefined : saveFailure({ error }, codec) };
  return envelope.seal(JSON.stringify(saved), `outcome ${id}`);
}

/** A record that cannot be opened has that as its error, so that it does not hide the other runs of its thread. */
export async function infoOf(envelope: Envelope, codec: Codec, row: QueueRow): Promise<RunInfo> {
  const { id, status, isOver, isExpired, starts } = row;
  let unreadable: GraphError | undefined;
  const open = (data: Uint8Array, part: string): Promise<unknown> =>
    envelope
      .open(data, `${part} ${id}`, "The record of a run")
      .catch((error: GraphError) => ((unreadable = error), {}));
  const details = (await open(row.details, "details")) as RunInfo["details"];
  const { questions = [], error } = (row.outcome ? await open(row.outcome, "outcome") : {}) as SavedOutcome;
  return {
    id,
    thread: unescapeName(row.thread),
    graph: unescapeName(row.graph),
    number: row.place,
    status,
    isOver,
    isExpired,
    starts,
    createdAt: new Date(row.created),
    updatedAt: new Date(row.updated),
    checkpoint: row.seq?.toString(),
    interrupts: questions.map((question) => loadQuestion(question, codec)),
    error: error === undefined ? unreadable : (loadFailure(error, codec).error as GraphError),
    details,
  };
}
