// A branch goes by its own past, but no answer pays twice.
import { memoryStorage, resume, resumeEach } from "graphc";
import { describe, expect, test } from "vitest";
import { buildGraphs } from "../support/project.js";
import { asked, expectRefusal, idOf, payment, PRELUDE, single, threadOn } from "./support.js";

const INNER = 'import inner from "./inner.js";';
const PLAIN = `import plain from "./plain.js"; ${PRELUDE}`;
const { graphs } = await buildGraphs({
  inner: `${PRELUDE} export default S.graph({ start: "ask", nodes: { ask, file: told, side }, edges: { ask: "file", file: "side", side: END } });`,
  paying: single("pay", "told"),
  plain: payment(),
  twice: payment('approve: (s, run) => { run.interrupt("Pay " + s.amount + "?"); run.interrupt("side"); }'),
  subgraph: payment("approve: { graph: inner }", "", INNER),
  named: payment("approve: { graph: inner }", 'rules: { pay: { ...RULE, after: "approve/ask" } }', INNER),
  called: payment("approve: async (s, run) => { await run.call(inner, { amount: s.amount }); }", "", INNER),
  beside: payment("side", 'start: ["approve", "side"], edges: { approve: "pay", side: END, pay: END }'),
  into: payment("pay: { graph: paying }", 'rules: { "pay/pay": RULE }', 'import paying from "./paying.js";'),
  around: `${PLAIN} export default S.graph({ start: "sub", nodes: { sub: { graph: plain } }, edges: { sub: END } });`,
  calling: `${PLAIN} export default S.graph({ start: "sub", edges: { sub: END },
    nodes: { sub: async (s, run) => { await run.call(plain, { amount: s.amount }); } } });`,
  stale: payment("", 'rules: { pay: { after: "approve" } }'),
});

type Thread = ReturnType<typeof threadOn>;

/** Goes on to the end or to a refusal. Gives how often it has approved a payment. */
async function finish(thread: Thread, first: Promise<any>, options = {}) {
  let approvals = 0;
  try {
    for (let result = await first; result.__interrupt__;) {
      const [question] = result.__interrupt__;
      if (question?.value.startsWith("Pay")) approvals++;
      result = await thread.invoke(question ? resumeEach({ [question.id]: true }) : null, options);
    }
  } catch (error: any) {
    if (error.code !== "rule" && error.code !== "invalid-resume") throw error;
  }
  return approvals;
}

const NAMES = ["plain", "twice", "subgraph", "named", "called", "beside", "into", "around", "calling"] as const;

describe.each(NAMES)("with %s approval", (name) => {
  const options = name === "subgraph" ? { pauseBefore: ["approve/file"] } : {};

  test.each(["null", "resume", "edit"])("a branch by %s from any row needs an answer of its own", async (way) => {
    const thread = threadOn(graphs[name]);
    await finish(thread, thread.invoke({ amount: 10 }, options), options);
    const rows = Number((await thread.state()).checkpoint);
    let [branches, payments] = [0, 0];
    // The second round branches from the first round's rows too.
    for (let row = 1; row <= rows * 2; row++) {
      const at = { checkpoint: String(row) };
      const [open] = (await thread.graph.getState(at)).interrupts;
      const isAnswered = way === "resume" && open !== undefined;
      const paid = thread.paid().length;
      if (way === "edit") await thread.edit({ note: "x" }, at);
      const first = thread.invoke(isAnswered ? resumeEach({ [open.id]: true }) : null, way === "edit" ? {} : at);
      const approvals = (await finish(thread, first)) + Number(isAnswered && open.value.startsWith("Pay"));
      expect(thread.paid().length - paid, `from row ${row}`).toBeLessThanOrEqual(approvals);
      // Whoever approves anew is not refused.
      if (name !== "beside") expect(thread.paid().length - paid, `from row ${row}`).toBe(approvals);
      branches++;
      payments += approvals;
    }
    expect(payments).toBeGreaterThan(0);
    expect(payments).toBeLessThan(branches);
  });
});

async function held(graph: any, storage = memoryStorage()) {
  const thread = threadOn(graph, storage);
  await thread.invoke({ amount: 10 });
  await thread.invoke(resume(true), { pauseBefore: ["pay"] });
  return { thread, at: { checkpoint: (await thread.state()).checkpoint } };
}

test("an approval that an edit has spoilt is whole on a branch from before, and is used there once", async () => {
  const { thread, at } = await held(graphs.plain);
  const spoilt = await thread.edit({ amount: 99 });
  const spare = await thread.edit({ note: "x" }, at);
  await thread.invoke(null, at);
  for (const { checkpoint } of [at, spare])
    await expectRefusal(thread.invoke(null, { checkpoint }), "pay", "started on another branch");
  await expectRefusal(thread.invoke(null, { checkpoint: spoilt.checkpoint }), "pay", "updateState");
  expect(thread.paid()).toEqual([10]);
});

test("another run's payment does not use it up, and does not hide its own", async () => {
  const { thread, at } = await held(graphs.plain);
  const another = () => finish(thread, thread.invoke({ amount: 20 }, { discard: true }));
  await another();
  await thread.invoke(null, at);
  await another();
  await expectRefusal(thread.invoke(null, at), "pay", "another branch");
  expect(thread.paid()).toEqual([20, 10, 20]);
});

test("an approval that need not be fresh serves every branch", async () => {
  const { thread, at } = await held(graphs.stale);
  await thread.invoke(null);
  await thread.invoke(null, at);
  expect(thread.paid()).toEqual([10, 10]);
});

test("pruning does not bring an approval back", async () => {
  for (let keep = 1; keep < 6; keep++) {
    const { thread, at } = await held(graphs.plain);
    await thread.invoke(null);
    await thread.edit({ note: "x" }, at);
    await thread.checkpointer.prune(thread.id, { keep });
    for (const { checkpoint } of await thread.history())
      await thread.invoke(null, { checkpoint }).catch((error) => expect(error.code).toBe("rule"));
    expect(thread.paid()).toEqual([10]);
  }
});

test("a branch that has nothing to run has lost the used approval too", async () => {
  const thread = threadOn(graphs.beside);
  const first = await thread.invoke({ amount: 10 });
  await thread.invoke(resumeEach({ [idOf(first, "Pay 10?")]: true }));
  const { checkpoint } = await thread.state();
  await thread.invoke(resume(1));
  expect(asked(await thread.invoke(null, { checkpoint }))).toEqual(["side"]);
  await expectRefusal(thread.invoke(resume(1)), "pay", "another branch");
});

test("damaged rows may hide a payment, so they use the approval up", async () => {
  const storage = memoryStorage();
  const { thread, at } = await held(graphs.plain, storage);
  await thread.invoke(null);
  for (const row of await storage.read(thread.id, Infinity, 100))
    if (row.seq > Number(at.checkpoint)) row.data = row.data.slice(0, -1);
  await expectRefusal(thread.invoke(null, at), "pay", "another branch");
  expect(await finish(thread, thread.invoke(null, { checkpoint: "1" }))).toBe(1);
  expect(thread.paid()).toEqual([10, 10]);
});
