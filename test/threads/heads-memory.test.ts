// A kept head must hold on to no more than what is counted toward cacheBytes.
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { memoryCheckpointer } from "graphc";
import { expect, test } from "vitest";
import { graphs, text } from "./heads-support.js";

setFlagsFromString("--expose-gc");
const collect = runInNewContext("gc");
const [THREADS, PAGE] = [12, 900_000];
const page = (n: number) => `${n % 10}`.repeat(PAGE);

function heapUsed() {
  collect();
  return process.memoryUsage().heapUsed;
}

/** How much of a page each thread leaves on the heap. Rows are bytes, which lie outside it. */
async function pagesHeld(left: number, write: (left: number, n: number) => object) {
  const checkpointer = memoryCheckpointer();
  const call = async (n: number) => {
    const work = async (state: any) => write(state.left, n);
    await graphs.chat.invoke({ left, log: [0, 1, 2].map(text) }, { checkpointer, thread: `t${n}`, context: { work } });
  };
  await call(THREADS);
  const before = heapUsed();
  for (let n = 0; n < THREADS; n++) await call(n);
  const held = (heapUsed() - before) / THREADS / PAGE;
  const { values } = await graphs.chat.getState({ checkpointer, thread: "t1" });
  return { held, values };
}

const start = "1".repeat(100);

test.each([
  ["last", (cut: string) => cut],
  ["notes", (cut: string) => ({ found: { parts: [cut] } })],
] as const)("a head does not hold the long text that a piece in %s was cut from", async (field, wrap) => {
  const { held, values } = await pagesHeld(1, (_, n) => ({ [field]: wrap(page(n).slice(0, 100)) }));
  expect(values[field]).toEqual(wrap(start));
  expect(held).toBeLessThan(0.5);
});

test("a head does not hold what the last step has replaced in a record", async () => {
  const { held, values } = await pagesHeld(2, (left, n) => ({ notes: { page: left === 2 ? page(n) : "read" } }));
  expect(values.notes).toEqual({ page: "read" });
  expect(held).toBeLessThan(0.5);
});
