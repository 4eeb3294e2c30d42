// The seeds of a saved run, from which its idempotency keys are made.
import { crc32, utf8 } from "../saving/bytes.js";
import type { Document, SavedFrame } from "./document.js";
import type { Loaded } from "./log.js";
import type { Writer } from "./writer.js";

/**
 * A checkpoint's document, with keys of its own if it starts a branch or was saved with no seed. The seed is made from the
 * number of the next row, so it comes out the same after a crash that has left no row.
 */
export function seeded(from: Loaded, { origin, newest }: Writer, thread: string): Document {
  const document = from.document as Document;
  const { frame } = document;
  if (frame.seed !== undefined && from.seq === newest) return document;
  const run = runOf(document) ?? `${origin}.${crc32(utf8(thread))}`;
  return { ...document, frame: withSeed(frame, `${run} ${newest + 1}`) };
}

/** Tells the run of a document from every other. All its branches share this. */
export function runOf({ frame }: Document): string | undefined {
  return frame.seed?.split(" ")[0];
}

function withSeed(frame: SavedFrame, seed: string): SavedFrame {
  const tasks = frame.tasks.map((task, place) =>
    task.children
      ? { ...task, children: task.children.map((child, at) => withSeed(child, `${seed}/${place}.${at}`)) }
      : task,
  );
  return { ...frame, tasks, seed };
}
