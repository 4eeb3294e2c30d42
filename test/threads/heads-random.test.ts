// Checkpointers that keep heads must do just what those that keep none do. GRAPHC_RUNS is the number of stories, and GRAPHC_SEED picks other ones.
import { inspect } from "node:util";
import { AIMessage, HumanMessage, RemoveMessage } from "@langchain/core/messages";
import { overwrite, resume } from "graphc";
import { expect, test } from "vitest";
import { graphs, historyOf, Money, spoil, text, watchedStorage } from "./heads-support.js";

const SEED = Number(process.env.GRAPHC_SEED ?? 1);
const RUNS = Number(process.env.GRAPHC_RUNS ?? 6);
const NEWEST = Number.MAX_SAFE_INTEGER;

/** All that a caller can see, but for times and the ids of questions. */
function shown(value: unknown) {
  const whole = (_: string, part: any) =>
    part instanceof Map ? [...part] : part?.lc_kwargs ? { ...part, lc_kwargs: undefined } : part;
  const walk = (part: any, key = ""): unknown => {
    if (key === "updatedAt") return undefined;
    if (key === "interrupts" || key === "__interrupt__") return part.map((one: any) => one.value);
    if (typeof part === "string" && part.length > 100) return `${part.length} ${part.slice(0, 20)}`;
    if (typeof part !== "object" || part === null || part instanceof Date) return inspect(part);
    const entries = Object.entries(whole(key, part)).map(([name, item]) => [name, walk(item, name)]);
    // A message's keys come in its constructor's order once it has been loaded.
    return [
      part.constructor?.name,
      part.lc_kwargs ? entries.sort(([a], [b]) => String(a).localeCompare(String(b))) : entries,
    ];
  };
  return JSON.stringify(walk(value));
}

/** Does the random operations of one seed, and gives what each has shown. */
async function story(start: number, cacheBytes: (number | undefined)[]) {
  let seed = start * 7919;
  const roll = (sides: number) => (seed = (seed * 48271) % 2147483647) % sides;
  const pick = <T>(all: T[]) => all[roll(all.length)]!;
  const { watch, storage, open, put } = watchedStorage();
  const key = start % 3 === 0 ? "k".repeat(32) : undefined;
  const otherWay = {
    name: "Money",
    type: Money,
    save: ({ cents }: Money) => ({ cents, by: "the second" }),
    load: ({ cents }: Money) => new Money(...cents),
  };
  const pair = [
    open({ key, cacheBytes: cacheBytes[0] }),
    open({ key, cacheBytes: cacheBytes[1], classes: [otherWay] }),
  ];
  const strangers = [
    open({ key: "x".repeat(32), cacheBytes: cacheBytes[0] }),
    open({ key, classes: [], cacheBytes: cacheBytes[0] }),
  ];
  const judge = open({ key, cacheBytes: 0 });
  const backups = new Map<string, Awaited<ReturnType<typeof storage.read>>>();
  const held: unknown[] = [];
  const seen: string[] = [];
  let [count, rowsRead, isPaused] = [0, 0, false];
  const see = (what: string, value: unknown) => void seen.push(`${what}: ${shown(value)}`);
  const outcome = (call: Promise<unknown>) =>
    call.then(
      (result) => (held.push(result), result),
      (error) => (held.push(error.state), { code: error.code ?? error.stack, checkpoint: error.checkpoint }),
    );

  const item = () =>
    pick<() => unknown>([
      () => ({ n: count++, parts: [{ text: text(count) }] }),
      () => new Money(count++, 1),
      () => new Map([["at", new Date(++count)]]),
      () => text(count++),
    ])();
  const update = (state?: any) => {
    const old = state?.messages[roll(state.messages.length || 1)]?.id;
    const writes: Record<string, () => unknown> = {
      messages: () =>
        old && roll(6) === 0
          ? new RemoveMessage({ id: old })
          : new (pick([AIMessage, HumanMessage]))({
              id: old && roll(5) === 0 ? old : `m${count++}`,
              content: text(count),
              additional_kwargs: { n: [count] },
            }),
      log: () => (roll(12) === 0 ? overwrite([item()]) : [item()]),
      notes: () => ({ [`k${roll(6)}`]: item() }),
      last: item,
      own: () => ({ n: count++ }),
    };
    const made = Object.fromEntries(
      Object.entries(writes).flatMap(([field, write]) => (roll(2) ? [[field, write()]] : [])),
    );
    return ((made.messages ??= writes.messages!()), made);
  };

  let [checkpointer, thread, build] = [pair[0]!, "a", graphs.chat];
  for (let turn = 0; turn < 70; turn++) {
    if (roll(5) === 0) checkpointer = pick(pair);
    if (roll(8) === 0) thread = pick(["a", "b"]);
    if (roll(12) === 0) build = pick([graphs.chat, graphs.twin, graphs.twin, graphs.wider, graphs.newer]);
    const work = async (state: any) => {
      see("a node", state);
      const write = update(state);
      const fate = roll(30);
      if (fate === 0) throw new Error("boom");
      if (fate === 1) spoil([state.log, state.notes, state.last, state.messages[0]]);
      if (fate === 2) spoil(held.splice(0));
      if (fate === 3) see("meanwhile", await outcome(graph.getState()));
      if (fate === 4) {
        await storage.release(thread, watch.owner);
        see("a rival", await outcome(graph.updateState(update(), { checkpointer: pick(pair) })));
      }
      return write;
    };
    const graph = build.with({ checkpointer, thread, context: { work } });
    const input = () => {
      const made = { ...update(), left: 1 + roll(4), asks: roll(6) === 0 };
      const discard = roll(3) > 0;
      return (options?: object) => graph.invoke(made, { discard, ...options }).finally(() => held.push(made));
    };
    const newest = (await storage.read(thread, NEWEST, 1))[0]?.seq ?? 0;
    const earlier = () => ({ checkpoint: String(Math.max(1, newest - roll(6))) });
    const operations: Record<string, () => Promise<unknown>> = {
      "go on": () => graph.invoke(null),
      answer: () => graph.invoke(resume("yes")),
      edit: () => graph.updateState(update()),
      read: () => graph.getState(),
      "read earlier": () => graph.getState(earlier()),
      branch: () =>
        pick([
          () => input()(earlier()),
          () => graph.invoke(null, earlier()),
          () => graph.updateState(update(), earlier()),
        ])(),
      "fail to write": () => {
        watch.fates = [...Array<"fine">(roll(4)).fill("fine"), pick(["lost", "unanswered"] as const)];
        return (roll(3) ? input()() : graph.updateState(update())).finally(() => (watch.fates = []));
      },
      prune: () => pick(pair).prune(thread, { keep: 1 + roll(4) }),
      "begin again": () => (roll(2) ? pick(pair).deleteThread(thread) : input()({ checkpoint: "0" })),
      "back up or restore": async () => {
        const rows = backups.get(thread);
        if (!rows) return void backups.set(thread, await storage.read(thread, NEWEST, 10_000));
        backups.delete(thread);
        await put(thread, rows, NEWEST);
      },
      "make again, as long": async () => {
        const other = pair.find((one) => one !== checkpointer)!;
        await other.deleteThread(thread);
        for (let row = 0; row < newest && newest < 30; row++)
          await graph.updateState(update(), { checkpointer: other });
        return graph.getState();
      },
      "fail over, and lose a call's rows": async () => {
        const rows = await storage.read(thread, NEWEST, 10_000);
        watch.fates = ["fine", "fine", "fine", "fine", "lost"];
        await outcome(graph.invoke({ left: 6 }));
        watch.fates = [];
        await put(thread, rows, NEWEST);
        return graph.getState();
      },
      "read as a stranger": () => graph.getState({ checkpointer: pick(strangers) }),
    };
    const name = isPaused && roll(2) ? "answer" : roll(5) < 2 ? "new input" : pick(Object.keys(operations));
    const before = watch.rowsRead;
    const result: any = await outcome((operations[name] ?? input())());
    rowsRead += watch.rowsRead - before;
    see(`${turn} ${name}`, result);
    if (result?.code === "thread-mismatch" && roll(2)) build = pick([graphs.wider, graphs.newer]);
    if (roll(2)) spoil(held.splice(0));
    const stored: any = await outcome(graph.getState({ checkpointer: judge }));
    see("stored", stored);
    isPaused = stored?.status === "paused";
  }
  for (const id of ["a", "b"]) {
    const graph = graphs.chat.with({ checkpointer: pair[0], thread: id });
    // A history shares its values, and each checkpoint must still be as it is when read alone.
    for (const snapshot of await historyOf(graph)) {
      const alone = await graph.getState({ checkpointer: judge, checkpoint: snapshot.checkpoint });
      expect(shown(snapshot.values)).toBe(shown(alone.values));
      see("history", snapshot);
    }
  }
  return { seen, rowsRead };
}

test("two checkpointers that keep heads do what those that keep none do, and read fewer rows", async () => {
  const rows = { kept: 0, none: 0 };
  for (let run = 0; run < RUNS; run++) {
    const seed = SEED * 1000 + run;
    const [kept, none] = [await story(seed, [undefined, run % 2 ? 150_000 : undefined]), await story(seed, [0, 0])];
    for (const [at, line] of none.seen.entries()) expect(kept.seen[at], `line ${at} of the seed ${seed}`).toBe(line);
    expect(kept.seen).toHaveLength(none.seen.length);
    rows.kept += kept.rowsRead;
    rows.none += none.rowsRead;
  }
  expect(rows.kept).toBeLessThan(rows.none);
});
