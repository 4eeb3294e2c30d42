// The tests that every checkpointer's storage must pass. They need no test framework.
import { define } from "../hosts/process/define.js";
import { END, resume } from "../dsl/commands.js";
import { START, stateMachine } from "../engine/machine.js";
import { appended } from "../engine/reducers.js";
import { sequential } from "../engine/sequential.js";
import type { GraphError } from "../dsl/errors.js";
import { abilities } from "../engine/features/abilities.js";
import type { Graph } from "../threads/graph.js";
import { Codec } from "../saving/codec.js";
import { createCheckpointer, type Checkpointer } from "../threads/checkpointer.js";
import { NEWEST } from "../threads/log.js";
import type { Row, ThreadStorage } from "../threads/storage.js";

export interface ConformanceTest {
  name: string;
  /** Rejects if the storage is at fault. */
  run: () => Promise<void>;
}

/** Two connections to one database, and a thread that no other test uses. */
type Check = (first: ThreadStorage, second: ThreadStorage, thread: string) => Promise<void>;

const LONG = 600_000;

function expectSame(found: unknown, expected: unknown, what: string): void {
  const [a, b] = [found, expected].map((value) => JSON.stringify(new Codec().encode(value, what)));
  if (a !== b) throw new Error(`${what}: expected ${b!.slice(0, 200)}, and found ${a!.slice(0, 200)}`);
}

function row(seq: number, ...bytes: number[]): Row {
  return { seq, data: Uint8Array.from(bytes) };
}

async function rowsOf(storage: ThreadStorage, thread: string, upTo = NEWEST, limit = 100): Promise<Row[]> {
  return (await storage.read(thread, upTo, limit)).map(({ seq, data }) => ({ seq, data: new Uint8Array(data) }));
}

function lapse(): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, 30));
}

/** Asks one question, and adds the answer to a list. */
const asker: Graph = define("asker", undefined, () =>
  stateMachine<{ log: unknown[] }, "ask">({
    name: "asker",
    bounds: { steps: 1, visits: { ask: 1 } },
    stepper: sequential,
    abilities,
    fields: { log: "append" },
    nodes: { ask: "run" },
    input: ["log"],
    output: ["log"],
    initial: () => ({ log: [] }),
    reduce: (s, _field, write) => appended(s.log, write),
    step(node, phase, _s, run) {
      if (phase === "run") return { log: [run.interrupt("?")] };
      return phase === "edge" ? (node === START ? "ask" : END) : undefined;
    },
  }),
);

function on(storage: ThreadStorage, thread: string): { graph: Graph; checkpointer: Checkpointer } {
  const checkpointer = createCheckpointer(storage);
  return { graph: asker.with({ checkpointer, thread }), checkpointer };
}

const CHECKS: Record<string, Check> = {
  async "rows come back byte for byte, newest first, on another connection"(first, second, thread) {
    const everyByte = row(2, ...Array.from({ length: 256 }, (_, byte) => byte));
    await first.claim(thread, "a", LONG);
    await first.write(thread, "a", LONG, [row(1, 0), everyByte, row(10, 7)]);
    expectSame(await rowsOf(second, thread), [row(10, 7), everyByte, row(1, 0)], "all rows");
    expectSame(await rowsOf(second, thread, 9, 1), [everyByte], "one row from 9 down");
    expectSame(await rowsOf(second, `${thread} unknown`), [], "an unknown thread");
  },

  async "a write replaces and drops rows, in its own thread alone"(first, _second, thread) {
    const other = `${thread}2`;
    for (const name of [thread, other]) {
      await first.claim(name, "a", LONG);
      await first.write(name, "a", LONG, [row(1, 1), row(2, 2), row(3, 3)]);
    }
    await first.write(thread, "a", LONG, [row(2, 9)], 2);
    expectSame(await rowsOf(first, thread), [row(3, 3), row(2, 9)], "the rows that stay");
    await first.write(thread, "a", LONG, [], NEWEST);
    expectSame(
      (await first.list()).filter((name) => name.startsWith(thread)),
      [other],
      "the threads with rows",
    );
    expectSame((await rowsOf(first, other)).length, 3, "the other thread's rows");
  },

  async "of many claims at once, one wins"(first, second, thread) {
    const claims = await Promise.all(
      Array.from({ length: 8 }, (_, index) => (index % 2 ? first : second).claim(thread, `owner ${index}`, LONG)),
    );
    expectSame(claims.filter(Boolean).length, 1, "the claims that won");
  },

  async "only the owner can write or release"(first, second, thread) {
    await first.claim(thread, "a", LONG);
    await first.write(thread, "a", LONG, [row(1, 1)]);
    expectSame(await second.write(thread, "b", LONG, [row(2, 2)], 2), false, "a stranger's write");
    await second.release(thread, "b");
    expectSame(await second.claim(thread, "b", LONG), false, "a claim after a stranger's release");
    await first.release(thread, "a");
    expectSame(await first.write(thread, "a", LONG, [row(2, 2)]), false, "a write after release");
    expectSame(await second.claim(thread, "b", LONG), true, "a claim after the owner's release");
    expectSame(await rowsOf(first, thread), [row(1, 1)], "the rows");
  },

  async "isHeld, if there is one, tells of a lease until it is released"(first, second, thread) {
    if (!second.isHeld) return;
    await first.claim(thread, "a", LONG);
    expectSame(await second.isHeld(thread), true, "isHeld after a claim");
    await first.release(thread, "a");
    expectSame(await second.isHeld(thread), false, "isHeld after a release");
  },

  async "listAfter, if there is one, gives each thread once, in the order of its bytes"(first, second, thread) {
    if (!second.listAfter) return;
    const names = ["B", "a", "a b", "é", "\uffee", "\u{1f600}"].map((name) => thread + name);
    for (const name of names.toReversed()) {
      await first.claim(name, "a", LONG);
      await first.write(name, "a", LONG, [row(1, 1), row(2, 2)]);
    }
    expectSame(await second.listAfter(thread, 4), names.slice(0, 4), "the first page");
    expectSame(await second.listAfter(names[3]!, 2), names.slice(4), "the next page");
  },

  async "a lease lapses, and its old owner can never write again"(first, second, thread) {
    await first.claim(thread, "a", 1);
    await lapse();
    expectSame(await second.claim(thread, "b", LONG), true, "a claim after the lapse");
    expectSame(await first.write(thread, "a", LONG, [row(1, 1)]), false, "the old owner's write");
    await second.release(thread, "b");
    expectSame(
      await first.write(thread, "a", LONG, [row(1, 1)]),
      false,
      "the old owner's write after the new one has left",
    );
    expectSame(await rowsOf(first, thread), [], "the rows");
  },

  async "a write renews the lease, even late if no one has taken it"(first, second, thread) {
    await first.claim(thread, "a", 1);
    await lapse();
    expectSame(await first.write(thread, "a", LONG, []), true, "the renewal");
    expectSame(await second.claim(thread, "b", LONG), false, "a claim after the renewal");
  },

  async "ids that look alike, or like SQL, are different threads"(first, _second, thread) {
    const ids = ["a", "A", "a ", "%", "_", "'; --", '"', "\\", "\0", "\ud800", "\ud801", "é", "e\u0301", "대화"].map(
      (id) => thread + id,
    );
    for (const id of ids) await on(first, id).graph.updateState({ log: [id] });
    for (const id of ids) expectSame((await on(first, id).graph.getState())?.values, { log: [id] }, "a thread's state");
    expectSame(
      (await on(first, thread).checkpointer.listThreads()).filter((id) => id.startsWith(thread)),
      ids.toSorted(),
      "the ids",
    );
  },

  async "a paused run is answered on another connection, with nothing lost"(first, second, thread) {
    const odd = [
      "\0\ud800",
      -0,
      Number.NaN,
      2n ** 70n,
      new Date(1),
      new Map([[1, new Set([undefined])]]),
      Float32Array.of(0.5),
      { $: "Date" },
    ];
    await on(first, thread).graph.invoke({ log: odd });
    const { graph } = on(second, thread);
    expectSame(await graph.invoke({}).catch((error: GraphError) => error.code), "thread-paused", "new input");
    expectSame(await graph.invoke(resume(false)), { log: [...odd, false] }, "the result");
  },

  async "prune keeps the newest checkpoint, and deleteThread none"(first, _second, thread) {
    const { graph, checkpointer } = on(first, thread);
    for (const answer of [1, 2, 3]) {
      await graph.invoke({});
      if (answer < 3) await graph.invoke(resume(answer));
    }
    await checkpointer.prune(thread);
    expectSame((await rowsOf(first, thread)).length, 1, "the rows after prune");
    expectSame(await graph.invoke(resume(3)), { log: [1, 2, 3] }, "the result");
    await checkpointer.deleteThread(thread);
    expectSame(await graph.getState(), undefined, "the state after deleteThread");
  },
};

/** `connect` opens a connection to one database, which may hold other threads. Each that it gives is closed. */
export function checkpointerConformance(connect: () => ThreadStorage | Promise<ThreadStorage>): ConformanceTest[] {
  return Object.entries(CHECKS).map(([name, check]) => ({
    name,
    async run() {
      const [first, second] = [await connect(), await connect()];
      try {
        await check(first, second, `conformance-${crypto.randomUUID()}`);
      } finally {
        await Promise.all([first.close(), second.close()]);
      }
    },
  }));
}
