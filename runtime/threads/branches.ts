// A branch goes back in the state of a thread, but not in what the thread has used: model calls, and approvals.
import type { RuleKeeper } from "../engine/machine.js";
import type { Codec } from "../saving/codec.js";
import { forBranch, type Ledger } from "../usage/ledger.js";
import { decodeFrame, type Document } from "./document.js";
import { Encoder } from "./encoder.js";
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

/** The document of the checkpoint `seq`, less the approvals that a `fresh` rule's node has used on any branch of its run. */
export async function withoutUsedApprovals(
  log: Log,
  seq: number,
  document: Document,
  rules: RuleKeeper,
  codec: Codec,
): Promise<Document> {
  const started = new Set<string>();
  let isKnown = true;
  const note = ({ frame }: Document): void => {
    for (const record of frame.rules?.records ?? []) if (record.started) started.add(record.rule);
  };
  note(document);
  if (document.frame.rules?.records.some(({ fresh }) => fresh)) {
    for await (const later of documentsAfter(log, seq, () => (isKnown = false)))
      if (runOf(later) === runOf(document)) note(later);
  }
  const frame = decodeFrame(document.frame, codec);
  rules.branched(frame, isKnown ? [...started] : undefined);
  return { ...document, frame: new Encoder(codec).frame(frame) };
}

/** Newest first. Those that are damaged are passed over, since a branch is the way to go on from damage. */
async function* documentsAfter(log: Log, seq: number, onDamage?: () => void): AsyncGenerator<Document, void> {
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
      onDamage?.();
      upTo = readable;
    }
  }
}
