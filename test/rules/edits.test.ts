// `updateState` at each point between an approval and the node that needs it.
import { AIMessage } from "@langchain/core/messages";
import { overwrite, resume, resumeEach } from "graphc";
import { describe, expect, test } from "vitest";
import { IMPORTS } from "../langchain/support.js";
import { failure } from "../runtime/support.js";
import { buildGraphs } from "../support/project.js";
import { asked, expectRefusal, failing, idOf, payment, PRELUDE, single, threadOn } from "./support.js";

const INNER = 'import inner from "./inner.js";';
const BOTH = `edges: { approve: ["pay", "ship"], pay: END, ship: END },
  rules: { ship: { after: "approve", unchanged: ["note", "amount"] }, pay: RULE }`;
const { graphs } = await buildGraphs({
  inner: single("ask", "ask"),
  plain: payment(),
  constant: payment('approve: (_s, run) => ({ approved: run.interrupt<boolean>("Pay?") })'),
  twice: payment(
    'approve: (_s, run) => ({ approved: run.interrupt<boolean>("Pay?") && run.interrupt<boolean>("Sure?") })',
  ),
  subgraph: payment("approve: { graph: inner }", "", INNER),
  named: payment("approve: { graph: inner }", 'rules: { pay: { ...RULE, after: "approve/ask" } }', INNER),
  called: payment("approve: async (s, run) => { await run.call(inner, { amount: s.amount }); }", "", INNER),
  notifying: payment(`approve: async (s, run) => {
    await run.once("notify", async () => (await run.context.on?.("notify", s.amount), "sent"));
    const approved = run.interrupt<boolean>("Pay " + s.amount + "?");
    await told(s, run);
    return { approved }; }`),
  quoting: payment(
    `ship: told, approve: async (s, run) => ({ approved: run.interrupt<boolean>(await run.once("quote", () => "Pay " + s.amount + "?")) })`,
    BOTH,
  ),
  keeping: payment(
    `ship: told, approve: async (s, run) => {
      const approved = await run.once("ask", () => run.interrupt<boolean>("Pay " + s.amount + "?"));
      run.interrupt("Any note on " + s.amount + "?");
      return { approved }; }`,
    BOTH,
  ),
  each: payment(
    'approve: { each: (amount: number, run) => void run.interrupt("Pay " + amount + "?") }',
    'start: (s) => [send("approve", s.amount)]',
  ),
  beside: payment("side", 'start: ["approve", "side"], edges: { approve: "pay", side: END, pay: END }'),
  pausing: payment("pay: side"),
  small: payment(
    "pay: side",
    `start: (s) => (s.amount > 100 ? "approve" : "pay"), rules: { pay: { after: "approve", unless: (s) => s.amount <= 100 } }`,
  ),
  when: payment(
    "",
    `edges: { approve: (s) => (s.approved ? "pay" : END), pay: END }, rules: { pay: { when: (s) => s.approved } }`,
  ),
  whole: `import plain from "./plain.js"; ${PRELUDE} export default S.graph({ start: "sub", edges: { sub: END },
    nodes: { sub: { graph: plain } }, rules: { "sub/pay": { after: "sub/approve", unchanged: ["amount"] } } });`,
  tools: `${IMPORTS} const S = state({ messages: messages(), amount: value(0) }).context<{ on: (node: string, amount: number) => void }>();
    const confirm = stateTool(S, { name: "confirm", description: "", schema: z.object({}) },
      (_args, _s, run) => run.interrupt<string>("Pay?"));
    export default S.graph({ start: "approve", edges: { approve: "pay", pay: END },
      nodes: { approve: toolNode([confirm]), pay: (s, run) => run.context.on("pay", s.amount) },
      rules: { pay: { after: "approve", unchanged: ["amount"] } } });`,
});
const EDITED = "updateState has written an `unchanged` field";

describe.each(["plain", "subgraph", "named", "called", "notifying", "whole"] as const)("with %s approval", (name) => {
  test("an edit withdraws the question, which is asked again about the new amount", async () => {
    const thread = threadOn(graphs[name]);
    const first = await thread.invoke({ amount: 10 });
    expect((await thread.edit({ amount: 99 })).interrupts).toEqual([]);
    const old = resumeEach({ [idOf(first)]: true });
    expect((await failure(thread.invoke(old))).code).toBe("invalid-resume");
    expect((await failure(thread.invoke(resume(true)))).code).toBe("invalid-resume");
    expect(asked(await thread.invoke(null))).toEqual(["Pay 99?"]);
    expect((await failure(thread.invoke(old))).code).toBe("invalid-resume");
    await thread.invoke(resume(true));
    expect(thread.paid()).toEqual([99]);
    expect(thread.ran.filter((line) => line.startsWith("notify"))).toEqual(name === "notifying" ? ["notify 10"] : []);
  });

  test("an edit of another field leaves the question open", async () => {
    const thread = threadOn(graphs[name]);
    const first = await thread.invoke({ amount: 10 });
    await thread.edit({ note: "x", items: undefined });
    await thread.invoke(resumeEach({ [idOf(first)]: true }));
    expect(thread.paid()).toEqual([10]);
  });

  test("an answer whose node has failed is forgotten", async () => {
    const thread = threadOn(graphs[name]);
    await thread.invoke({ amount: 10 });
    await failure(thread.invoke(resume(true), failing("ask", "approve")));
    await thread.edit({ amount: 99 });
    expect(asked(await thread.invoke(null))).toEqual(["Pay 99?"]);
    expect(thread.paid()).toEqual([]);
  });

  test("an edit at a breakpoint before the node refuses it for good", async () => {
    const thread = threadOn(graphs[name]);
    const node = name === "whole" ? "sub/pay" : "pay";
    await thread.invoke({ amount: 10 });
    await thread.invoke(resume(true), { pauseBefore: [node] });
    await thread.edit({ amount: 99 });
    await expectRefusal(thread.invoke(null), node, EDITED);
    await thread.edit({ amount: 10 });
    await expectRefusal(thread.invoke(null, { resetLimits: true }), node, EDITED);
    expect(await thread.state()).toMatchObject({ status: "failed", error: { code: "rule", node } });
    expect(thread.paid()).toEqual([]);
    expect(asked(await thread.invoke({ amount: 5 }))).toEqual(["Pay 5?"]);
  });
});

test.each([{ amount: 10 }, { amount: 99 }, { items: [1] }, { items: overwrite([]) }])(
  "a question in the same words gets a new id after the edit %j",
  async (update) => {
    const thread = threadOn(graphs.constant);
    const first = await thread.invoke({ amount: 10 });
    await thread.edit(update);
    expect(idOf(await thread.invoke(null))).not.toBe(idOf(first));
    await thread.invoke(resume(true));
    expect(thread.paid()).toHaveLength(1);
  },
);

test("a question that was about to be asked again under its old id loses that id", async () => {
  const thread = threadOn(graphs.plain);
  const first = await thread.invoke({ amount: 10 });
  await thread.edit({ note: "x" });
  const stop = new AbortController();
  const { storage } = thread.checkpointer["~parts"];
  const read = storage.read.bind(storage);
  storage.read = (...given) => (stop.abort(), read(...given));
  expect((await failure(thread.invoke(null, { signal: stop.signal }))).code).toBe("aborted");
  expect((await thread.state()).interrupts).toEqual([]);
  await thread.edit({ items: [1] });
  expect(idOf(await thread.invoke(null))).not.toBe(idOf(first));
});

test("a node that has asked twice starts from its first question", async () => {
  const thread = threadOn(graphs.twice);
  await thread.invoke({ amount: 10 });
  expect(asked(await thread.invoke(resume(true)))).toEqual(["Sure?"]);
  await thread.edit({ amount: 99 });
  expect(asked(await thread.invoke(null))).toEqual(["Pay?"]);
  await thread.invoke(resume(true));
  await thread.invoke(resume(true));
  expect(thread.paid()).toEqual([99]);
});

describe.each([[[{ amount: 99 }]], [[{ note: "x" }, { items: [1] }]]])("with two rules and the edits %j", (updates) => {
  test.each([
    ["quoting", 0, "finished run.once"],
    ["keeping", 1, EDITED],
  ] as const)("what a run.once has kept in %s approves neither", async (name, answers, why) => {
    const thread = threadOn(graphs[name]);
    await thread.invoke({ amount: 10 });
    if (answers) await thread.invoke(resume(true));
    for (const update of updates) await thread.edit(update);
    await thread.invoke(null);
    await thread.invoke(resume(true), { pauseBefore: ["pay"] });
    const { rules } = ((await thread.checkpointer["~parts"].logOf(thread.id).load())!.document as any).frame;
    expect(rules.records.map(({ past }: any) => past.approved)).toEqual([undefined, undefined]);
    await expectRefusal(thread.invoke(null), "ship", why);
    expect(thread.ran).toEqual([]);
  });
});

test("a question from a run.once still holds after an edit that changes no value", async () => {
  const thread = threadOn(graphs.quoting);
  await thread.invoke({ amount: 10 });
  await thread.edit({ amount: 10 });
  await thread.invoke(null);
  await thread.invoke(resume(true));
  expect(thread.paid()).toEqual([10]);
});

test.each([{}, { pauseBefore: ["approve"] }])(
  "an each node cannot approve what its payload lacks: %j",
  async (options) => {
    const thread = threadOn(graphs.each);
    await thread.invoke({ amount: 10 }, options);
    await thread.edit({ amount: 99 });
    expect(asked(await thread.invoke(null))).toEqual(["Pay 10?"]);
    await expectRefusal(thread.invoke(resume(true)), "pay", "its payload");
  },
);

test("an approval that is done beside a paused node does not outlive an edit", async () => {
  const thread = threadOn(graphs.beside);
  const first = await thread.invoke({ amount: 10 });
  await thread.invoke(resumeEach({ [idOf(first, "Pay 10?")]: true }));
  await thread.edit({ amount: 99 });
  await expectRefusal(thread.invoke(resumeEach({ [idOf(first, "side")]: 1 })), "pay", EDITED);
});

test("an edit before the approval has started spoils nothing", async () => {
  const thread = threadOn(graphs.plain);
  await thread.invoke({ amount: 10 }, { pauseBefore: ["approve"] });
  await thread.edit({ amount: 99 });
  await thread.invoke(null);
  await thread.invoke(resume(true));
  expect(thread.paid()).toEqual([99]);
});

test("a guarded node that is paused, or has failed, does not go on after an edit", async () => {
  const paused = threadOn(graphs.pausing);
  await paused.invoke({ amount: 10 });
  await paused.invoke(resume(true));
  await paused.edit({ amount: 99 });
  await expectRefusal(paused.invoke(resume(1)), "pay", EDITED);

  const failed = threadOn(graphs.plain);
  await failed.invoke({ amount: 10 });
  await failure(failed.invoke(resume(true), failing("pay")));
  await failed.edit({ note: "harmless" });
  await failure(failed.invoke(null, failing("pay")));
  await failed.edit({ amount: 99 });
  await expectRefusal(failed.invoke(null), "pay", EDITED);
  expect([paused.paid(), failed.paid()]).toEqual([[], [10, 10]]);
});

test("`unless` and `when` see an edit, and another edit lets the run go on", async () => {
  const small = threadOn(graphs.small);
  await small.invoke({ amount: 10 });
  await small.edit({ amount: 999 });
  await expectRefusal(small.invoke(resume(1)), "pay", '"approve" has not finished');
  await small.edit({ amount: 20 });
  await small.invoke(null);

  const when = threadOn(graphs.when);
  await when.invoke({ amount: 10 });
  await when.invoke(resume(true), { pauseBefore: ["pay"] });
  await when.edit({ approved: false });
  await expectRefusal(when.invoke(null), "pay", "`when`");
  await when.edit({ approved: true });
  await when.invoke(null);
  expect([small.paid(), when.paid()]).toEqual([[20], [10]]);
});

test("a tool's question is withdrawn, and one that a finished tool call has used counts no more", async () => {
  const calling = (...ids: string[]) => ({
    amount: 10,
    messages: new AIMessage({ content: "", tool_calls: ids.map((id) => ({ id, name: "confirm", args: {} })) }),
  });
  const one = threadOn(graphs.tools);
  const first = await one.invoke(calling("a"));
  await one.edit({ amount: 99 });
  expect(idOf(await one.invoke(null))).not.toBe(idOf(first));
  await one.invoke(resume("yes"));
  expect(one.paid()).toEqual([99]);

  const two = threadOn(graphs.tools);
  await two.invoke(resumeEach({ [idOf(await two.invoke(calling("a", "b")))]: "yes" }));
  await two.edit({ amount: 99 });
  await two.invoke(null);
  await expectRefusal(two.invoke(resume("yes")), "pay", EDITED);
});
