// Options, failures and pauses mean what they mean in process.
import { createHash } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { overwrite, resume, resumeEach } from "graphc";
import { beforeAll, expect } from "vitest";
import { z } from "zod";
import { collect, failure, gate, never } from "../runtime/support.js";
import { build } from "./graphs.js";
import { abortOf, hasServers, openSite, test, until, type Site } from "./support.js";

const { graphs } = await build();
let site: Site;
beforeAll(async () => {
  if (!hasServers) return;
  site = await openSite();
  await site.startWorker(graphs);
});

const boom = () => {
  throw Object.assign(new RangeError("boom"), { status: 429 });
};
const at = (node: string, hook: (run: any, payload: any) => unknown) => (run: any, payload: any) =>
  run.node === node ? hook(run, payload) : undefined;

test.each<[string, keyof typeof graphs, object, any, object?]>([
  ["node-failed", "chain", {}, at("b", boom)],
  ["node-failed", "outer", { n: 2 }, at("last", boom)],
  ["node-failed", "caller", { n: 2 }, at("last", boom)],
  ["node-failed", "routed", {}, (_: any, where: any) => where && boom()],
  ["limit", "loop", { n: 9 }, undefined],
  ["limit", "loop", { n: 9 }, undefined, { limits: { a: 2 } }],
  ["limit", "outer", { n: 3 }, undefined, { limits: { "sub/item": 2 } }],
  ["limit", "counted", {}, () => 0],
  ["invalid-update", "free", {}, () => ({ text: "both" })],
  ["invalid-update", "free", {}, () => ({ nothing: 1 })],
  ["invalid-input", "chain", { nothing: 1 }, undefined],
  ["invalid-input", "chain", {}, undefined, { pauseBefore: ["z"] }],
  ["invalid-resume", "chain", resume(1), undefined, { thread: "unknown" }],
  ["unsaveable", "free", {}, at("a", () => ({ odd: 1 }))],
  ["aborted", "chain", {}, undefined, { signal: AbortSignal.abort("why") }],
])("%s from %s is the same error", async (code, name, input, hook, options) => {
  const seen = ({ code, message, node, state, cause }: any) => ({ code, message, node, cause, log: state?.log });
  const here = await failure(site.open(graphs[name], hook).local.invoke(input, options));
  const away = await failure(site.open(graphs[name], hook).remote.invoke(input, options));
  expect(away.code).toBe(code);
  expect(seen(away)).toEqual(seen(here));
});

test("a node's own failure is not tried again, and null goes on from it", async () => {
  const ran: string[] = [];
  const { remote } = site.open(graphs.chain, ({ node }) => ran.push(node) === 2 && boom());
  await failure(remote.invoke({}));
  expect(await remote.getState()).toMatchObject({ status: "failed", next: ["b"], values: { log: ["a"] } });
  expect((await remote.invoke(null)).log).toEqual(["a", "b", "c"]);
  expect(ran).toEqual(["a", "b", "b", "c"]);
});

test.each([
  ["RangeError: boom", boom],
  ["TimeoutError: timed out after 400 ms", never],
])("retry makes its attempts and no more, and onError sees %s", async (text, act) => {
  let [attempts, paid] = [0, 0];
  const { remote } = site.open(graphs.guarded, async (run) => {
    attempts++;
    await run.once("pay", () => ++paid);
    await act();
  });
  expect(await remote.invoke({})).toMatchObject({ text, log: [] });
  expect([attempts, paid]).toEqual([3, 1]);
});

test("a subgraph with retry starts afresh", async () => {
  const ran: string[] = [];
  const { remote } = site.open(graphs.retried, ({ node }) => ran.push(node) === 2 && boom());
  expect((await remote.invoke({ n: 1 })).log).toEqual(["item0", "last"]);
  expect(ran).toEqual(["item", "last", "item", "last"]);
});

test("a subgraph takes its steps beside a node that is still running", async () => {
  const { opened, open } = gate();
  const { remote } = site.open(graphs.outer, ({ node }) => (node === "side" ? opened : node === "last" && open()));
  expect((await remote.invoke({ n: 2 })).log).toEqual(["side", "item0", "item1", "last", "end"]);
});

test("a failure in a subgraph stops its other tasks, and takes the onError around it", async () => {
  const { opened, open } = gate();
  let stopped = false;
  const { remote } = site.open(graphs.rescued, async (run, n) => {
    if (n === 0) await opened.then(boom);
    if (n === 1) stopped = Boolean(await (open(), abortOf(run)));
  });
  expect((await remote.invoke({ n: 2 })).log).toEqual(["rescue"]);
  await until(() => stopped);
});

test("a failure keeps finished tasks, and the run.once that a stopped task has under way", async () => {
  const [ran, paying]: [number[], ReturnType<typeof gate<void>>] = [[], gate()];
  let [isMended, paid] = [false, 0];
  const { remote } = site.open(graphs.fan, async (run, n) => {
    ran.push(n);
    if (n === 1) await run.once("pay", async () => (paying.open(), await abortOf(run), await sleep(300), ++paid));
    if (n === 2 && !isMended) await Promise.all([paying.opened, until(() => site.count("finished"))]).then(boom);
  });
  expect(await failure(remote.invoke({ n: 3 }))).toMatchObject({ code: "node-failed", node: "item" });
  isMended = true;
  expect((await remote.invoke(null)).log).toEqual(["item0", "item1", "item2", "after"]);
  expect([paid, ran.filter((n) => n === 0).length]).toEqual([1, 1]);
});

test("results outlive a state that cannot be saved", async () => {
  let ran = 0;
  const { remote } = site.open(graphs.free, ({ node }) => (ran++, node === "a" ? { odd: 1 } : {}));
  for (const input of [{}, null]) expect((await failure(remote.invoke(input))).code).toBe("unsaveable");
  expect(ran).toBe(2);
});

test.each([
  ["fan", 3],
  ["outer", 2],
  ["outer", 1],
  ["caller", 3],
] as const)("%s runs just %i tasks at once", async (name, concurrency) => {
  let [running, most] = [0, 0];
  const full = gate();
  const { remote } = site.open(graphs[name], async () => {
    most = Math.max(most, ++running);
    if (most === concurrency) full.open();
    await full.opened;
    await sleep(100);
    running--;
  });
  await remote.invoke({ n: 6 }, { concurrency });
  expect(most).toBe(concurrency);
});

test("pauseBefore holds a subgraph while the rest of its step finishes", async () => {
  const { remote } = site.open(
    graphs.outer,
    at("side", () => sleep(600)),
  );
  const held = remote.with({ pauseBefore: ["sub/last", "end"] });
  expect(await held.invoke({ n: 1 })).toMatchObject({ __interrupt__: [], log: [] });
  expect(await held.invoke(null)).toMatchObject({ __interrupt__: [], log: ["side", "item0", "last"] });
  expect((await held.invoke(null)).log).toEqual(["side", "item0", "last", "end"]);
});

test.each(["fan", "outer", "caller"] as const)(
  "the questions of %s are answered by id, some at a time",
  async (name) => {
    const heard: unknown[] = [];
    const { remote } = site.open(
      graphs[name],
      at("item", (run, n) => heard.push(run.interrupt(n, z.string()))),
    );
    const [first, ...rest] = (await remote.invoke({ n: 2 })).__interrupt__;
    expect((await failure(remote.invoke({}))).code).toBe("thread-paused");
    expect((await failure(remote.invoke(resumeEach({ [first.id]: 1 })))).code).toBe("invalid-resume");
    expect((await remote.invoke(null)).__interrupt__).toEqual([first, ...rest]);
    expect((await remote.invoke(resumeEach({ [first.id]: "x" }))).__interrupt__).toEqual(rest);
    const result = await remote.invoke(resumeEach(Object.fromEntries(rest.map(({ id }: any) => [id, "y"]))));
    expect([result.__interrupt__, heard]).toEqual([undefined, ["x", ...rest.map(() => "y")]]);
  },
);

// GRAPHC_RUNS is the number of seeds.
test.each(Array.from({ length: Number(process.env.GRAPHC_RUNS ?? 3) }, (_, seed) => seed))(
  "nested subgraphs that fail, pause and change hosts at random give the plain result (seed %i)",
  async (seed) => {
    let [draws, paid] = [0, 0];
    const draw = (sides: number) => createHash("sha256").update(`${seed} ${draws++}`).digest()[0]! % sides;
    const { remote, local } = site.open(graphs.deep, async (run) => {
      const asks = await run.once("pay", () => (paid++, draw(4) === 0));
      if (asks) run.interrupt("?");
      await sleep(draw(40));
      if (draw(7) === 0) boom();
    });
    let [input, result]: any[] = [{ n: 2 }];
    while (!result || result.__interrupt__) {
      result = await (draw(4) === 0 ? local : remote).invoke(input).catch((error: any) => {
        expect(error.message).toContain("boom");
      });
      input = result?.__interrupt__ ? resumeEach({ [result.__interrupt__.at(-1).id]: 1 }) : null;
    }
    let tasks = 0;
    expect(result).toEqual(await graphs.deep.invoke({ n: 2 }, { context: { on: () => tasks++ } }));
    expect(paid).toBe(tasks);
  },
);

test("discard, resetLimits and checkpoint", async () => {
  const asking = site.open(
    graphs.chain,
    at("b", (run) => run.interrupt("?")),
  ).remote;
  await asking.invoke({});
  expect((await asking.invoke({}, { discard: true })).log).toEqual(["a", "a"]);

  const { remote } = site.open(graphs.loop);
  await failure(remote.invoke({ n: 7 }));
  expect((await remote.invoke(null, { resetLimits: true })).log).toHaveLength(7);
  const { checkpoint } = (await collect(remote.getStateHistory())).at(-2);
  await remote.updateState({ n: 2 }, { checkpoint });
  expect((await remote.invoke(null)).log).toHaveLength(2);
  expect((await remote.invoke({ n: 0 }, { checkpoint })).log).toHaveLength(2);
});

test("custom events come while their node runs, and an overwrite stays one", async () => {
  const { opened, open } = gate();
  const hook = at("a", async (run) => (run.emit(new Set([1n])), await opened, { log: overwrite(["x"]) }));
  const events = [];
  for await (const event of site.open(graphs.free, hook).remote.stream({})) {
    if (event.type === "custom") open();
    if (event.node === "a") events.push(event.data ?? event.update);
  }
  expect(events).toEqual([new Set([1n]), { log: overwrite(["x"]) }]);
});

type Cancel = (remote: any, started: Promise<void>) => Promise<unknown>;
const failureAfter = (call: Promise<unknown>, act: Promise<unknown>) => Promise.all([failure(call), act]);

test.each<[string, Cancel]>([
  [
    "a signal",
    async (remote, started) => {
      const controller = new AbortController();
      const call = remote.invoke({ n: 1 }, { signal: controller.signal });
      const [error] = await failureAfter(
        call,
        started.then(() => controller.abort("why")),
      );
      expect(error).toMatchObject({ code: "aborted", cause: "why" });
    },
  ],
  [
    "cancel",
    async (remote, started) => {
      const [error, was] = await failureAfter(
        remote.invoke({ n: 1 }),
        started.then(() => remote.cancel()),
      );
      expect([error.code, was, await remote.cancel()]).toEqual(["aborted", true, false]);
    },
  ],
  [
    "a reader that leaves",
    async (remote, started) => {
      for await (const _ of remote.stream({ n: 1 })) if (await started.then(() => true)) break;
    },
  ],
  ...(["cancel", "terminate"] as const).map((how): [string, Cancel] => [
    `Temporal's own ${how}`,
    async (remote, started) => {
      const { workflowId } = await remote.start({ n: 1 });
      await started;
      await site.temporal.workflow.getHandle(workflowId)[how]();
      expect((await failure(remote.attach())).code).toBe("aborted");
    },
  ]),
])("%s stops a running node, and leaves the thread free to go on", async (_, cancel) => {
  const { opened, open } = gate();
  const reasons: unknown[] = [];
  const { remote, local } = site.open(
    graphs.outer,
    at("last", async (run) => reasons.length === 0 && reasons.push(await (open(), abortOf(run)))),
  );
  await cancel(remote, opened);
  expect(reasons).toHaveLength(1);
  expect((await remote.getState()).status).toBe("failed");
  expect((await local.invoke(null)).log).toEqual(["side", "item0", "last", "end"]);
});

test("a router sees a cancel, and the step before it is kept", async () => {
  const { opened, open } = gate();
  let [stopped, ran] = [false, 0];
  const { remote } = site.open(graphs.routed, async (run, where) => {
    if (!where) ran++;
    else if (!stopped) stopped = Boolean(await (open(), abortOf(run)));
  });
  await remote.start({});
  await opened;
  await remote.cancel();
  await until(() => stopped);
  expect([(await remote.invoke(null)).log, ran]).toEqual([["a", "b"], 2]);
});
