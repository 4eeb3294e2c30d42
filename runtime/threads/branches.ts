// A branch goes back in the state of a thread, but not in what the thread has used.
import { forBranch, type Ledger } from "../usage/ledger.js";
import type { Document } from "./document.js";
import { NEWEST, type Log } from "./log.js";
import { runOf } from "./seeds.js";

/** The document of the checkpoint `seq`, with all that its thread and its run have used since. */
export async function rewound(log: Log, seq: number, document: Document): Promise<Document> {
  let newest: Ledger | undefined;
  let ofRun = document.usage;
  for await (const later of documentsAfter(log, seq)) {
    if (!later.usage) break;
    newest ??= later.usage;
    if (runOf(later) !== runOf(document)) continue;
    ofRun = later.usage;
    break;
  }
  if (!newest) return document;
  // `run.usage` is worked out afresh.
  const { usage: _usage, ...frame } = document.frame;
  return { ...document, frame, usage: forBranch(newest, ofRun) };
}

/** Newest first. Those that are damaged are passed over, since a branch is the way to go on from damage. */
async function* documentsAfter(log: Log, seq: number): AsyncGenerator<Document, void> {
  for (let upTo = NEWEST; upTo > seq;) {
    try {
      for await (const row of log.history(upTo)) {
        if (row.seq <= seq) return;
        yield (await row.document()) as Document;
      }
      return;
    } catch (error) {
      const readable = Number((error as { checkpoint?: string }).checkpoint);
      if (!(readable < upTo)) throw error;
      upTo = readable;
    }
  }
}
