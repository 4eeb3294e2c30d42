// Rules hold on Temporal as they do in process.
import { resume, resumeEach } from "graphc";
import { beforeAll, describe, expect } from "vitest";
import { asked, expectRefusal, idOf, payment, PRELUDE, single } from "../rules/support.js";
import { failure } from "../runtime/support.js";
import { buildGraphs, importFrom } from "../support/project.js";
import { hasServers, openSite, test, type Site } from "./support.js";

const IMPORTS = 'import asking from "./asking.js"; import paying from "./paying.js";';
/** A subgraph with a timeout runs whole in one activity, and one without has its tasks handed out. */
const nested = (more: string) =>
  payment(
    `approve: { graph: asking, ${more} }, pay: { graph: paying, ${more} }`,
    'rules: { "pay/pay": { ...RULE, after: "approve/ask" } }',
    IMPORTS,
  );
const beside = (callee: string) =>
  payment(
    "side: async (_s, run) => { await run.call(callee, {}); }",
    'start: ["approve", "side"], edges: { approve: "pay", side: END, pay: END }',
    `import callee from "${callee}.js";`,
  );
const { graphs, folder } = await buildGraphs(
  {
    asking: single("ask", "ask"),
    paying: `${PRELUDE} export default S.graph({ start: "first", nodes: { first: () => {}, pay: told }, edges: { first: "pay", pay: END } });`,
    plain: payment(),
    split: nested(""),
    whole: nested("timeout: 60_000"),
    calling: `import plain from "./plain.js"; ${PRELUDE} export default S.graph({ start: "sub", edges: { sub: END }, nodes: {
    sub: async (s, run) => { await run.call(plain, { amount: s.amount }); } } });`,
    owing: `${PRELUDE} export default S.graph({ start: "reserve", rules: { reserve: { followedBy: "charge" } },
    nodes: { reserve: told, check: { run: told, limit: { max: 1, else: END } }, charge: told },
    edges: { reserve: "check", check: "charge", charge: END } });`,
    beside: beside("./asking"),
    // Builds that a test gives the name of another.
    misfit: beside("../other/asking"),
    lacking: payment("", "rules: {}").replace("rules: {}", ""),
    waiving: payment("", "rules: { pay: { ...RULE, unless: (s) => s.amount < 5 } }"),
  },
  { "other/asking.ts": `import { append, END, state, value } from "graphc"; ${single("other", "ask")}` },
);

let site: Site;
beforeAll(async () => {
  if (!hasServers) return;
  site = await openSite();
  const { lacking: _lacking, waiving: _waiving, misfit: _misfit, ...served } = graphs;
  await site.startWorker(served);
});

function open(graph: any, on = site) {
  const paid: number[] = [];
  return { paid, ...on.open(graph, (node, amount) => node === "pay" && paid.push(amount)) };
}

describe.each([
  ["plain", "pay"],
  ["split", "pay/pay"],
  ["whole", "pay/pay"],
] as const)("in the graph %s", (name, node) => {
  test("an edit withdraws the question, the new answer pays, and no branch pays with it again", async () => {
    const { remote, paid } = open(graphs[name]);
    const first = await remote.invoke({ amount: 10 });
    await remote.updateState({ amount: 99 });
    expect((await failure(remote.invoke(resumeEach({ [idOf(first)]: true })))).code).toBe("invalid-resume");
    expect(asked(await remote.invoke(null))).toEqual(["Pay 99?"]);
    await remote.invoke(resume(true), { pauseBefore: ["pay"] });
    const { checkpoint } = await remote.getState();
    await remote.invoke(null);
    await expectRefusal(remote.invoke(null, { checkpoint }), node, "another branch");
    expect(paid).toEqual([99]);
  });

  test("an edit after the approval fails the call, and the thread says why", async () => {
    const { remote, local, paid } = open(graphs[name]);
    await local.invoke({ amount: 10 });
    await remote.invoke(resume(true), { pauseBefore: [node] });
    await remote.updateState({ amount: 99 });
    await expectRefusal(remote.invoke(null), node, "updateState");
    expect(await remote.getState()).toMatchObject({ status: "failed", error: { code: "rule", node } });
    expect(paid).toEqual([]);
  });
});

test.each(["split", "whole"] as const)("a write that the compiler has not seen in %s is refused", async (name) => {
  const { nodes } = (await importFrom(folder, "specs/paying.js")).default;
  const built = nodes.first;
  nodes.first = () => ({ amount: 10 });
  const { remote, paid } = open(graphs[name]);
  await remote.invoke({ amount: 10 });
  await expectRefusal(remote.invoke(resume(true)), "pay/pay", "has been written").finally(() => (nodes.first = built));
  expect(paid).toEqual([]);
});

test("the rule of a run.call holds, also on a branch", async () => {
  const { remote, paid } = open(graphs.calling);
  await remote.invoke({ amount: 10 });
  await remote.invoke(resume(true));
  for (let row = Number((await remote.getState()).checkpoint); row > 0; row--)
    await remote.invoke(null, { checkpoint: String(row) }).catch((error: any) => expect(error.code).toBe("rule"));
  expect(paid).toEqual([10]);
});

test("a run does not end while it owes a node", async () => {
  const { remote } = open(graphs.owing);
  await expectRefusal(remote.invoke({}, { limits: { check: 0 } }), "reserve", "must be followed");
  await remote.invoke(null);
  expect((await remote.getState()).status).toBe("done");
});

test.each(["lacking", "waiving"] as const)("a worker whose build is %s the rule refuses the call", async (name) => {
  const other = await openSite();
  graphs[name]["~parts"][0]().name = "plain";
  await other.startWorker([graphs[name]]);
  const error = await failure(open(graphs.plain, other).remote.invoke({ amount: 10 }));
  expect(error).toMatchObject({ code: "stale", message: expect.stringContaining("other rules") });
});

test("a branch that is undone does not get a used approval back", async () => {
  const other = await openSite();
  graphs.misfit["~parts"][0]().name = "beside";
  await other.startWorker([graphs.misfit]);
  const { remote, local, paid } = open(graphs.beside, other);
  const [approval, side] = (await local.invoke({ amount: 10 })).__interrupt__;
  await local.invoke(resumeEach({ [approval.id]: true }));
  const { checkpoint } = await local.getState();
  const answer = resumeEach({ [side.id]: true });
  await local.invoke(answer);
  expect((await failure(remote.invoke(answer, { checkpoint }))).code).toBe("thread-mismatch");
  await expectRefusal(local.invoke(answer), "pay", "another branch");
  expect(paid).toEqual([10]);
});
