// Kills a process in the middle of a run, again and again. GRAPHC_RUNS sets the number of kills, and GRAPHC_SEED the seed.
import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { onBackends } from "../support/backends.js";
import { buildGraphs, temporaryFolder } from "../support/project.js";
import { DATABASES, NEWEST, script, seeded } from "./support.js";

const KILLS = Number(process.env.GRAPHC_RUNS ?? 16);
const SEED = Number(process.env.GRAPHC_SEED ?? 1);
/** The most kills in one run. */
const BATCH = 20;
/** A doomed process starts at most this many tasks and saves, and a lap has more. So no run can end before its kill. */
const LONGEST_LIFE = 16;

// Each task writes a mark such as `<3 left>`, so the stored bytes show which tasks were committed.
const S = `
  const S = state({ lap: sum(), log: append<string>(), filler: value("") })
    .context<{ work: (name: string, after?: string) => Promise<string> }>();
  const task = (name: string) =>
    S.node(async (s, { context }) => ({ log: [await context.work(s.lap + " " + name, s.log.at(-1))] }));`;
const { graphs, folder } = await buildGraphs({
  inner: `${S} export default S.graph({ start: "one", edges: { one: ["two", "ask"], two: END, ask: END }, nodes: {
    one: task("one"), two: task("two"),
    ask: (s, run) => ({ log: ["inner " + run.interrupt<string>("inner " + s.lap)] }) } });`,
  outer: `import inner from "./inner.js"; ${S} export default S.graph({ start: "top",
    nodes: {
      top: { limit: { max: ${BATCH + 1}, else: END }, run: async (s, { context }) =>
        ({ lap: 1, filler: String(s.lap).repeat(3000), log: [await context.work(s.lap + " top", s.log.at(-1))] }) },
      left: task("left"), right: task("right"), further: task("further"), meet: { run: task("meet"), join: true },
      item: { each: async (name: string, { context }) => ({ log: [await context.work(name)] }) },
      sub: { graph: inner },
      pay: async (s, run) => {
        const receipt = await run.once("charge", () => run.context.work(s.lap + " charge"));
        const answer = run.interrupt<string>("pay " + s.lap);
        return { log: [receipt, answer, await run.context.work(s.lap + " pay", receipt)] };
      },
    },
    edges: { top: ["left", "right"], left: "meet", right: "further", further: "meet",
      meet: (s) => [1, 2, 3, 4].map((n) => send("item", s.lap + " item" + n)), item: "sub", sub: "pay", pay: "top" } });`,
});

const start = script(
  folder,
  "worker",
  `import graph from "./generated/outer.js";
  const note = (line) => fs.appendFileSync(given.log, line + "\\n");
  const awaitKill = () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
  let [events, isDoomed] = [0, false];
  function event(kind) {
    if (!given.doom) return;
    if (++events > ${LONGEST_LIFE} && isDoomed) awaitKill();
    if (isDoomed || events < given.doom.at || (given.doom.inSave && kind !== "save")) return;
    isDoomed = true;
    say("now");
  }
  const real = await connect();
  const storage = {
    ...real,
    async write(...args) {
      if (args[3].length === 0) return real.write(...args);
      note("saving");
      event("save");
      const isWritten = await real.write(...args);
      if (isDoomed && given.doom.inSave) awaitKill();
      note("saved");
      return isWritten;
    },
    release: (...args) => (isDoomed ? awaitKill() : real.release(...args)),
  };
  async function work(name, after) {
    note("start <" + name + ">");
    if (after?.startsWith("<")) note("after " + after);
    event("task");
    await sleep(name.charCodeAt(name.length - 1) % 3);
    return "<" + name + ">";
  }
  const checkpointer = createCheckpointer(storage, { leaseMs: 60 });
  const thread = graph.with({ checkpointer, thread: given.thread, context: { work } });
  for (let state; (state = await thread.getState())?.status !== "done"; ) {
    const [open] = state?.interrupts ?? [];
    await whenFree(() => thread.invoke(!state ? {} : open ? resumeEach({ [open.id]: "yes to " + open.value }) : null));
  }
  say(JSON.stringify((await thread.getState()).values));
  await checkpointer.close();`,
);

onBackends((create, backend) => {
  test(`${KILLS} kills lose nothing, and repeat nothing committed`, { timeout: 120_000 + KILLS * 10_000 }, async () => {
    const database = await create();
    const [storage, checkpointer] = [await database.storage(), await database.checkpointer()];
    const log = path.join(temporaryFolder(), "log");
    const random = seeded(SEED);
    const run = (thread: string, doom?: object) => {
      fs.writeFileSync(log, "");
      return start({ backend, address: database.address, thread, log, doom });
    };
    const noted = (word: string) =>
      fs
        .readFileSync(log, "utf8")
        .split("\n")
        .filter((line) => line.startsWith(word))
        .map((line) => line.slice(word.length));

    const calm = await run("calm").result();
    const tasks = noted("start ").length;
    expect(calm.lap).toBe(BATCH + 1);
    const totals = { kills: 0, inSaves: 0, runs: 0, uncommittedRepeats: 0 };

    while (totals.kills < KILLS) {
      const thread = `run ${++totals.runs}`;
      let held = new Set<string>();
      const checkStarts = () => {
        expect(
          noted("start ").filter((mark) => held.has(mark)),
          `repeated after kill ${totals.kills}`,
        ).toEqual([]);
        totals.uncommittedRepeats += noted("start ").length;
      };
      for (const last = Math.min(KILLS, totals.kills + BATCH); totals.kills < last; totals.kills++) {
        const worker = run(thread, { at: 1 + random(LONGEST_LIFE - 3), inSave: random(2) === 0 });
        const delay = random(1500) / 1000;
        await worker.said("now");
        Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, delay);
        worker.child.kill("SIGKILL");
        expect(await worker.ended).toBe("SIGKILL");
        checkStarts();
        if (noted("saving").length > noted("saved").length) totals.inSaves++;

        // A server may still be at work on the dead process's last save, which cannot land after another claim.
        while (!(await storage.claim(thread, "test", 1))) await sleep(5);
        const rows = await storage.read(thread, NEWEST, 100_000);
        held = new Set(
          rows.flatMap(
            ({ data }) =>
              Buffer.from(data)
                .toString()
                .match(/<\d+ \w+>/g) ?? [],
          ),
        );
        expect(
          noted("after ").filter((mark) => !held.has(mark)),
          "acted on, and not saved",
        ).toEqual([]);
        expect((await graphs.outer.getState({ checkpointer, thread }))?.status).not.toBe("done");
      }
      expect(await run(thread).result()).toEqual(calm);
      checkStarts();
      totals.uncommittedRepeats -= tasks;
    }
    if (KILLS >= 16) expect(totals.inSaves).toBeGreaterThan(0);
    if (process.env.GRAPHC_RUNS) console.log(backend, totals);
  });
}, DATABASES);
