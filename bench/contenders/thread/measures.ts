// Times one library's thread, inside its own process. Each result is checked, outside the time.
import { ok, strictEqual } from "node:assert";
import type { BaseMessage } from "@langchain/core/messages";
import { say, textAt, type Talk } from "./talk.js";

const LIBRARIES = {
  graphc: async (file: string) => (await import("./graphc.js")).open(file),
  langgraph: async (file: string) => (await import("./langgraph.js")).open(file, false),
  deltas: async (file: string) => (await import("./langgraph.js")).open(file, true),
};
export type Library = keyof typeof LIBRARIES;

let talk: Talk | undefined;
let length = 0;

function check(messages: readonly BaseMessage[], expected: number): void {
  strictEqual(messages.length, expected);
  const isRight = ({ content, type }: BaseMessage, place: number): boolean =>
    content === textAt(place) && type === (place % 2 === 0 ? "human" : "ai");
  ok(messages.every(isRight), "the thread has the wrong messages");
}

/** Opens a file whose thread has `has` messages, with a new checkpointer. */
export async function open(library: Library, file: string, has: number): Promise<void> {
  await close();
  [talk, length] = [await LIBRARIES[library](file), has];
}

export async function close(): Promise<void> {
  await talk?.close();
  talk = undefined;
}

async function call(added: number, given: BaseMessage[]): Promise<number> {
  length += added;
  for (let place = length - added; place < length; place++) textAt(place);
  const start = performance.now();
  const messages = await talk!.until(length, given);
  const time = performance.now() - start;
  check(messages, length);
  return time;
}

/** The milliseconds of each step, in one call of `count`. */
export async function steps(count: number): Promise<number> {
  return (await call(count, [])) / count;
}

/** The milliseconds of a call that takes a person's message and adds a reply. */
export function turn(): Promise<number> {
  return call(2, [say(length)]);
}

export async function checkSaved(): Promise<void> {
  check(await talk!.load(), length);
}

/** The milliseconds to read every checkpoint of a thread that `steps` has made, and the megabytes that they hold together. */
export async function history(): Promise<{ time: number; heap: number }> {
  const heap = (): number => (globalThis.gc!(), process.memoryUsage().heapUsed / 1e6);
  const [before, start] = [heap(), performance.now()];
  const snapshots = [];
  for await (const snapshot of talk!.history()) snapshots.push(snapshot);
  const [time, after] = [performance.now() - start, heap()];
  strictEqual(snapshots.length, length + 1);
  for (const [back, { values }] of snapshots.entries()) {
    const { messages = [] } = values;
    strictEqual(messages.length, length - back);
    if (back % 20 === 0) check(messages, length - back);
  }
  return { time, heap: after - before };
}
