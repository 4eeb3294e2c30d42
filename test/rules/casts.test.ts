// Specs whose functions do what the compiler has not seen, and the ways in which a call can go on or end.
import { AIMessage } from "@langchain/core/messages";
import { resume } from "graphc";
import { runInNewContext } from "node:vm";
import { describe, expect, test } from "vitest";
import { VALUES, Money } from "../formats/graphs.js";
import { IMPORTS } from "../langchain/support.js";
import { failure, idle } from "../runtime/support.js";
import { buildGraphs, graphc, importFrom } from "../support/project.js";
import { expectRefusal, failing, PRELUDE, threadOn } from "./support.js";

const RETRY = "retry: { attempts: 3, delay: 0 }";
const graph = (body: string, imports = "") => `${imports} ${PRELUDE} export default S.graph({ ${body} });`;
const GUARDED = 'import guarded from "./guarded.js";';
const around = (node: string) =>
  graph(`start: "sub", nodes: { sub: ${node}, rescue: told }, edges: { sub: END, rescue: END }`, GUARDED);
const { graphs, folder } = await buildGraphs({
  guarded: graph(`start: "approve", nodes: { approve: told, between: told, pay: told },
    edges: { approve: "between", between: "pay", pay: END }, rules: { pay: RULE }`),
  beside: graph(`start: ["approve", "between"], nodes: { approve: told, between: told, pay: told },
    edges: { approve: "pay", between: END, pay: END }, rules: { pay: RULE }`),
  routed: graph(`start: (s) => (s.amount > 100 ? "approve" : "pay"), edges: { approve: "pay", pay: END, rescue: END },
    nodes: { approve: told, pay: { run: told, ${RETRY}, onError: "rescue" }, rescue: told },
    rules: { pay: { after: "approve", unless: (s) => s.amount <= 100 } }`),
  barred: graph(`start: (s) => (s.approved ? ["read"] : ["pay"]), nodes: { read: told, pay: told },
    edges: { read: (s) => (s.approved ? END : "pay"), pay: END }, rules: { pay: { notAfter: "read" } }`),
  retried: graph(`start: "approve", edges: { approve: "pay", pay: END }, rules: { pay: RULE },
    nodes: { approve: { run: told, ${RETRY}, onError: END }, pay: { run: told, ${RETRY}, timeout: 20 } }`),
  recovering: around(`{ graph: guarded, ${RETRY}, onError: "rescue" }`),
  catching: around(`{ ${RETRY}, onError: "rescue", run: async (s, run) => {
    try { await run.call(guarded, {}); } catch { await run.context.on?.("caught", s.amount); } } }`),
  tool: `${GUARDED} ${IMPORTS} const S = state({ messages: messages() }).context<{ on?: (node: string, amount: number) => void }>();
    const buy = stateTool(S, { name: "buy", description: "", schema: z.object({}) },
      async (_args, _s, run) => (await run.call(guarded, {}), "bought"));
    export default S.graph({ start: "sub", nodes: { sub: toolNode([buy]) }, edges: { sub: END } });`,
  owing: graph(`start: "reserve", rules: { reserve: { followedBy: "charge" } },
    nodes: { reserve: async (s, run) => (await told(s, run), { approved: true, items: [1] }), charge: told },
    edges: { reserve: (s) => (s.approved ? "charge" : END), charge: END }`),
  limited:
    graph(`start: "reserve", rules: { reserve: { followedBy: "charge" } }, edges: { reserve: "check", check: "charge", charge: END },
    nodes: { reserve: told, check: { run: told, limit: { max: 1, else: END } }, charge: told }`),
  holding: graph(
    `start: "sub", nodes: { sub: { graph: owing } }, edges: { sub: END }`,
    'import owing from "./owing.js";',
  ),
  values: `const S = state({ data: value<unknown>(null) }).context<{ on: (node: string, amount: number) => void }>();
    export default S.graph({ start: "approve", edges: { approve: "wait", wait: "pay", pay: END },
      nodes: { approve: (_s, run) => void run.interrupt("Pay?"), wait: () => {}, pay: (_s, run) => run.context.on("pay", 0) },
      rules: { pay: { after: "approve", unchanged: ["data"] } } });`,
  cast: `const hidden = JSON.parse('{ "amount": 5 }') as {};
    export default state({ amount: value(0) }).graph({ start: "approve", edges: { approve: "between", between: "pay", pay: END },
      nodes: { approve: () => {}, between: () => hidden, pay: () => console.log("paid") },
      rules: { pay: { after: "approve", unchanged: ["amount"] } } });`,
});

/** Runs `work` while a function of a spec is another than the one that was built. */
async function changed(name: string, path: string, fn: (s: any) => unknown, work: () => Promise<unknown>) {
  const keys = path.split(".");
  const last = keys.pop()!;
  const holder = keys.reduce((outer, key) => outer[key], (await importFrom(folder, `specs/${name}.js`)).default);
  const built = holder[last];
  holder[last] = fn;
  await work().finally(() => (holder[last] = built));
}

describe.each(["guarded", "beside"] as const)("in the graph %s", (name) => {
  test.each([
    ["a hidden write", () => ({ amount: 10 }), '"amount" has been written'],
    ["a change in place", (s: any) => idle().then(() => void s.items.push(1)), "has changed since"],
  ])("%s spoils the approval, with no thread too", (_, fn, why) =>
    changed(name, "nodes.between", fn, async () => {
      await expectRefusal(graphs[name].invoke({ amount: 10 }), "pay", why);
      const thread = threadOn(graphs[name]);
      await expectRefusal(thread.invoke({ amount: 10 }), "pay", why);
      expect(thread.paid()).toEqual([]);
    }),
  );
});

test("a router that lies is refused, and neither `retry` nor `onError` sees that", async () => {
  const thread = threadOn(graphs.routed);
  await thread.invoke({ amount: 100 }, { pauseBefore: ["pay"] });
  await thread.edit({ amount: 101 });
  await expectRefusal(thread.invoke(null), "pay", '"approve" has not finished in this run');
  await changed(
    "barred",
    "edges.read",
    () => "pay",
    () => expectRefusal(thread.under(graphs.barred).invoke({ approved: true }), "pay", '"read" has started'),
  );
  expect(thread.ran).toEqual(["read 101"]);
});

test.each([
  [() => JSON.parse("{"), "threw"],
  [async () => true, "must be synchronous"],
])("an `unless` that gives no verdict waives nothing", (fn, why) =>
  changed("routed", "rules.pay.unless", fn, () => expectRefusal(graphs.routed.invoke({ amount: 1 }), "pay", why)),
);

test("attempts, a timeout and an abort are all one run of a node", async () => {
  const thread = threadOn(graphs.retried);
  const stop = new AbortController();
  const hook = (node: string) => {
    if (thread.ran.length === 1) throw new Error("boom");
    if (thread.paid().length === 2) stop.abort();
    return node === "pay" ? new Promise(() => {}) : undefined;
  };
  expect((await failure(thread.invoke({ amount: 1 }, { hook, signal: stop.signal }))).code).toBe("aborted");
  await thread.invoke(null);
  expect(thread.ran).toEqual(["approve 1", "approve 1", "pay 1", "pay 1", "pay 1"]);
});

const BUY = { messages: new AIMessage({ content: "", tool_calls: [{ id: "a", name: "buy", args: {} }] }) };

test.each(["recovering", "catching", "tool"] as const)("a refusal inside fails the whole call of %s", (name) =>
  changed(
    "guarded",
    "nodes.between",
    () => ({ amount: 1 }),
    async () => {
      const thread = threadOn(graphs[name]);
      await expectRefusal(thread.invoke(name === "tool" ? BUY : {}), "sub/pay", "has been written");
      await expectRefusal(thread.invoke(null), "sub/pay", "has been written");
      expect(await thread.state()).toMatchObject({ status: "failed", error: { code: "rule", node: "sub/pay" } });
      expect(thread.ran.filter((line) => !line.startsWith("caught"))).toEqual(["approve 0"]);
    },
  ),
);

describe("followedBy", () => {
  const OWED = 'must be followed by "charge"';

  test("a run that would end owing keeps its work, and goes on after an edit", () =>
    changed(
      "owing",
      "nodes.reserve",
      () => ({ items: [1] }),
      async () => {
        await expectRefusal(graphs.owing.invoke({}), "reserve", OWED);
        await expectRefusal(graphs.holding.invoke({}), "sub/reserve", OWED);
        const thread = threadOn(graphs.owing);
        await expectRefusal(thread.invoke({}), "reserve", OWED);
        await expectRefusal(thread.invoke(null), "reserve", OWED);
        expect(await thread.edit({ approved: true })).toMatchObject({ status: "failed", values: { items: [1] } });
        expect(await thread.invoke(null)).toMatchObject({ items: [1] });
        expect([thread.ran, (await thread.state()).status]).toEqual([["charge 0"], "done"]);
      },
    ));

  test("a lowered limit does not end the run either", async () => {
    const thread = threadOn(graphs.limited);
    await expectRefusal(thread.invoke({}, { limits: { check: 0 } }), "reserve", OWED);
    await thread.invoke(null);
    expect(thread.ran).toEqual(["reserve 0", "check 0", "charge 0"]);
  });

  test("a failure is reported as itself, and a new run owes nothing of the last", async () => {
    const thread = threadOn(graphs.limited);
    expect((await failure(thread.invoke({}, failing("check")))).code).toBe("node-failed");
    await thread.invoke({}, { pauseBefore: ["charge"] });
    await thread.invoke({}, { discard: true });
    expect((await thread.state()).status).toBe("done");
  });
});

test.each(
  Object.entries({
    ...VALUES,
    binary: [new ArrayBuffer(3), Buffer.from("ab"), new DataView(new ArrayBuffer(8), 2), new Float32Array([0.1])],
    sparse: Object.assign([1], { 3: 2, extra: true }),
    bare: Object.assign(Object.create(null), { b: 1, a: undefined }),
    keys: JSON.parse('{ "__proto__": 1, "2": 2, "$": 3 }'),
    invalid: new Date(NaN),
    shared: ((part) => [part, { part }, new Map([[part, part]])])({ a: [1] }),
    foreign: runInNewContext("[new Map([[1, new Set([new Date(5)])]]), { a: [1] }, new ArrayBuffer(2)]"),
  }),
)("a save and a load do not change %s", async (_, data) => {
  const thread = threadOn(graphs.values, undefined, { classes: [Money] });
  await thread.invoke({ data });
  expect((await thread.invoke(resume(true), { pauseBefore: ["pay"] })).__interrupt__).toEqual([]);
  await thread.invoke(null);
  expect(thread.paid()).toEqual([0]);
});

test("graphc run names the node and the reason", () => {
  const { status, stdout, stderr } = graphc(folder, "run", "specs/cast.ts");
  expect(stderr).toMatch(/rule.*"pay" may not run: "amount" has been written since "approve" finished/);
  expect([status, stdout.includes("paid"), /\n\s+at /.test(stderr)]).toEqual([1, false, false]);
});
