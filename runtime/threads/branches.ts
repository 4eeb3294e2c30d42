// A branch goes back in the state of a thread, but not in what the thread has used: model calls, and approvals.
import type { GraphError } from "../dsl/errors.js";
import type { Machine } from "../engine/machine.js";
import type { Codec } from "../saving/codec.js";
import { forBranch, type Ledger } from "../usage/ledger.js";
import { decodeFrame, type Document } from "./document.js";
import { Encoder } from "./encoder.js";
import { NEWEST, type Log } from "./log.js";
import { fit } from "./migrate.js";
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
  machine: Machine,
  codec: Codec,
): Promise<Document> {
  const rules = machine.rules!;
  const unusedIn = ({ frame }: Document): string[] =>
    rules.unused({
      rules: frame.rules,
      steps: frame.step - Number(frame.tasks.length > 0),
      visited: frame.counts.flatMap(([node, [visits]]) => (visits > 0 ? node : [])),
    });
  let unused = unusedIn(document);
  for await (const later of documentsAfter(log, seq, () => (unused = []))) {
    if (unused.length === 0) break;
    // A row of an earlier release does not say which run it is of.
    if ((runOf(later) ?? runOf(document)) !== runOf(document)) continue;
    const still = unusedIn(later);
    unused = unused.filter((key) => still.includes(key));
  }
  try {
    const frame = decodeFrame(document.frame, codec);
    fit(machine, frame, true);
    rules.branched(frame, unused);
    return { ...document, frame: new Encoder(codec).frame(frame) };
  } catch (error) {
    // Only new input can start from it.
    if ((error as GraphError).code !== "thread-mismatch") throw error;
    const { rules: _rules, ...frame } = document.frame;
    return { ...document, frame };
  }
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
