// An answer belongs to the question that was shown.
import fs from "node:fs";
import path from "node:path";
import { memoryCheckpointer, resume, resumeEach } from "graphc";
import { expect, test } from "vitest";
import { IMPORTS, saying } from "../langchain/support.js";
import { failure } from "../runtime/support.js";
import { buildGraphs, importFrom } from "../support/project.js";
import { asked, idsOf } from "./support.js";

const HEAD = `import type { Run } from "graphc";
type Context = { draw(): Promise<number>; pay(amount: number): Promise<void>; price: number };
const S = state({ amount: value(150), other: value(0), items: value([150, 9000]) }).context<Context>();`;
const node = (body: string, before = "") => `${HEAD} ${before}
export default S.graph({ start: "a", edges: { a: END }, nodes: { a: async (s, run) => { ${body} } } });`;
const APPROVAL = `const approval = state({ amount: value(0), ok: value(false) }).context<Context>().graph({
  start: "ask", edges: { ask: END }, nodes: { ask: (s, run) => ({ ok: run.interrupt<boolean>(s.amount) }) } });`;
const ECHO = `const echo = state({ n: value(0) }).graph({ start: "a", nodes: { a: () => {} }, edges: { a: END } });`;
const WORDED = "if (run.interrupt<boolean>([s.amount, await run.context.draw()])) await run.context.pay(s.amount);";

const { graphs, folder, report } = await buildGraphs({
  drawn: node("const n = await run.context.draw(); if (run.interrupt<boolean>(n)) await run.context.pay(n);"),
  fixed: node("if (run.interrupt<boolean>(s.amount)) await run.context.pay(s.amount);"),
  added: node("run.interrupt('first'); if (run.interrupt<boolean>(s.amount)) await run.context.pay(s.amount);"),
  worded: node(WORDED),
  commented: node(`/* the same code */\n\n${WORDED}`),
  reworded: node(WORDED.replace("pay(s.amount)", "pay(twice(s.amount))"), "const twice = (n: number) => 2 * n;"),
  tripled: node(WORDED.replace("pay(s.amount)", "pay(twice(s.amount))"), "const twice = (n: number) => 3 * n;"),
  priced: node(
    "if (run.interrupt<boolean>([run.context.price, await run.context.draw()])) await run.context.pay(run.context.price);",
  ),
  unpacked: node(
    "const { price } = run.context; if (run.interrupt<boolean>([price, await run.context.draw()])) await run.context.pay(price);",
  ),
  global: node(
    "if (run.interrupt<boolean>([price, await run.context.draw()])) await run.context.pay(price);",
    "let price = 150; export const raise = () => { price = 9000; };",
  ),
  steered:
    node(`if ((await run.context.draw()) > 1) { if (run.interrupt<boolean>(["large", Date.now()])) await run.context.pay(9000); }
    else if (run.interrupt<boolean>(["small", Date.now()])) await run.context.pay(150);`),
  switched: node(`const k = await run.context.draw(); let n = 150; switch (k) { case 2: n = 9000; }
    if (run.interrupt<boolean>(k)) await run.context.pay(n);`),
  pushed: node(`const all = [150]; if ((await run.context.draw()) > 1) all.push(9000);
    if (run.interrupt<boolean>([all, Date.now()])) for (const n of all) await run.context.pay(n);`),
  picked: node(`const k = await run.context.draw(); const plan = k > 1 ? { n: 9000 } : { n: 150 };
    if (run.interrupt<boolean>(k)) await run.context.pay(plan.n);`),
  skipping: node(`for (const n of s.items) { if (n === 150 && (await run.context.draw()) > 1) continue;
    if (run.interrupt<boolean>([n, Date.now()])) await run.context.pay(n); }`),
  guarded: node(`if ((await run.context.draw()) < 0) return; run.interrupt(Math.random());
    if (run.interrupt<boolean>(Math.random())) await run.context.pay(s.amount);`),
  inside: node(
    `if (await run.once("ask", () => run.interrupt<boolean>(Math.random()))) await run.context.pay(s.amount);`,
  ),
  described: node(
    `const n = s.other + (await run.context.draw());
    if (run.interrupt<boolean>((await run.call(echo, { n })).n)) await run.context.pay(n);`,
    ECHO,
  ),
  describedState: node(
    `if (run.interrupt<boolean>((await run.call(echo, { n: s.amount })).n)) await run.context.pay(s.amount);`,
    ECHO,
  ),
  twice: node(`const first = run.interrupt<number>(["first", await run.context.draw()]);
    await run.context.pay(10 * first + run.interrupt<number>(["second", s.amount]));`),
  calling: node(
    "const n = await run.context.draw(); if ((await run.call(approval, { amount: n })).ok) await run.context.pay(n);",
    APPROVAL,
  ),
  trusting: node(
    "const { ok, amount } = await run.call(approval, { amount: await run.context.draw() }); if (ok) await run.context.pay(amount);",
    APPROVAL,
  ),
  agent: `${IMPORTS} const S = state({ messages: messages() }).context<{ model: BaseChatModel; pay(n: number): void }>();
    const pay = stateTool(S, { name: "pay", description: "", schema: z.object({ n: z.number() }) }, ({ n }, _, run) => {
      if (run.interrupt<boolean>({ n, at: Math.random() })) run.context.pay(n);
      return "done";
    });
    export default toolAgent(S, { model: (run) => run.context.model, tools: [pay], limit: 3 });`,
});

/** A thread whose model gives these numbers in turn, and then keeps to the last. */
function thread(...draws: number[]) {
  const paid: number[] = [];
  const context = {
    price: 150,
    draw: async () => (draws.length > 1 ? draws.shift() : draws[0]),
    pay: async (amount: number) => void paid.push(amount),
  };
  const options = { checkpointer: memoryCheckpointer(), thread: "t", context };
  return { paid, context, on: (name: keyof typeof graphs) => graphs[name].with(options) };
}

test.each(["drawn", "calling"] as const)("a yes to 150 does not pay 9,000: %s", async (name) => {
  const { on, paid } = thread(150, 9000);
  const first = await on(name).invoke({});
  const second = await on(name).invoke(resume(true));
  expect([asked(first), asked(second), paid]).toEqual([[150], [9000], []]);
  expect(idsOf(second)).not.toEqual(idsOf(first));
  expect((await failure(on(name).invoke(resumeEach({ [idsOf(first)[0]!]: true })))).code).toBe("invalid-resume");
  expect(await on(name).invoke(null)).toEqual(second);
  await on(name).invoke(resume(true));
  expect(paid).toEqual([9000]);
});

test("a question that a deploy adds does not get the yes of the old one, which keeps it", async () => {
  const { on, paid } = thread();
  await on("fixed").invoke({});
  expect([asked(await on("added").invoke(resume(true))), paid]).toEqual([["first"], []]);
  await on("added").invoke(resume(false));
  expect(paid).toEqual([150]);
});

test("an edit of what was shown asks again, and an edit of something else does not", async () => {
  const { on, paid } = thread();
  const graph = on("fixed");
  const first = await graph.invoke({});
  await graph.updateState({ other: 1 });
  expect(idsOf(await graph.invoke(null))).toEqual(idsOf(first));
  await graph.updateState({ amount: 9000 });
  expect([asked(await graph.invoke(resume(true))), paid]).toEqual([[9000], []]);
  await graph.updateState({ amount: 20 });
  expect(asked(await graph.invoke(null))).toEqual([20]);
  await graph.updateState({ other: 2 });
  await graph.invoke(resume(true));
  expect(paid).toEqual([20]);
});

test("wording that is not used afterwards may vary", async () => {
  const { on, paid } = thread(1, 2, 3);
  await on("worded").invoke({});
  await on("worded").updateState({ amount: 150 });
  await on("worded").invoke(resume(true));
  expect(paid).toEqual([150]);
});

test("comments and layout do not change a generated module's mark", () => {
  expect(marksOf("commented")).toBe(marksOf("worded"));
  expect(marksOf("tripled")).not.toBe(marksOf("reworded"));
});

function marksOf(name: string) {
  return /byOrder: \{ a: \["(\w+)"/.exec(fs.readFileSync(path.join(folder, `generated/${name}.ts`), "utf8"))![1];
}

test("but not across an edit, or a change to any code that the node reaches", async () => {
  const { on, paid } = thread(1, 2, 3, 4, 5);
  await on("reworded").invoke({});
  await on("reworded").updateState({ amount: 9000 });
  expect(asked(await on("reworded").invoke(resume(true)))).toEqual([[9000, 2]]);
  expect([asked(await on("tripled").invoke(resume(true))), paid]).toEqual([[[9000, 3]], []]);
  await on("tripled").invoke(resume(true));
  expect(paid).toEqual([27_000]);
});

test.each(["priced", "unpacked", "global"] as const)("nor where a setting is shown and used: %s", async (name) => {
  const { on, paid, context } = thread(1);
  await on(name).invoke({});
  context.price = 9000;
  if (name === "global") (await importFrom(folder, "specs/global.js")).raise();
  expect([asked(await on(name).invoke(resume(true))), paid]).toEqual([[[9000, 1]], []]);
});

test("nor where what varies decides which question is asked", async () => {
  const { on, paid } = thread(1, 2);
  await on("steered").invoke({});
  expect([asked(await on("steered").invoke(resume(true)))[0][0], paid]).toEqual(["large", []]);
});

test("answers that were given out of order each find their question", async () => {
  const { on, paid } = thread(1, 2, 3, 4, 5);
  const graph = on("twice");
  await graph.invoke({});
  await graph.invoke(resume(1));
  await graph.updateState({ other: 1 });
  expect(asked(await graph.invoke(resume(2)))).toEqual([["first", 3]]);
  await graph.invoke(resume(3));
  expect(paid).toEqual([32]);
});

test("a call goes on with its own input, if the caller uses only what comes back", async () => {
  const { on, paid } = thread(150, 9000);
  await on("trusting").invoke({});
  await on("trusting").invoke(resume(true));
  expect(paid).toEqual([150]);
});

test("a tool's question names its call, and holds for the arguments that it showed", async () => {
  const { on, paid, context } = thread();
  const agent = on("agent").with({ context: { ...context, model: saying([["pay", { n: 150 }]], "paid") } });
  const { messages, __interrupt__: first } = await agent.invoke({ messages: "go" });
  const [call] = messages[1].tool_calls;
  expect(first).toMatchObject([{ toolCallId: call.id, value: { n: 150 } }]);
  const edited = { role: "ai", id: messages[1].id, content: "", tool_calls: [{ ...call, args: { n: 9000 } }] };
  await agent.updateState({ messages: edited });
  expect([asked(await agent.invoke(resume(true)))[0].n, paid]).toEqual([9000, []]);
  await agent.invoke(resume(true));
  expect(paid).toEqual([9000]);
});

test("a module with no word on its questions matches by order, unless the state was edited", async () => {
  const text = fs.readFileSync(path.join(folder, "generated/worded.js"), "utf8");
  fs.writeFileSync(path.join(folder, "generated/earlier.js"), text.replace(/byOrder: .*/, ""));
  const { paid, context } = thread(1, 2, 3);
  const { default: earlier } = await importFrom(folder, "generated/earlier.js");
  const graph = earlier.with({ checkpointer: memoryCheckpointer(), thread: "t", context });
  await graph.invoke({});
  await graph.updateState({ amount: 9000 });
  expect([asked(await graph.invoke(resume(true))), paid]).toEqual([[[9000, 2]], []]);
  await graph.invoke(resume(true));
  expect(paid).toEqual([9000]);
});

test.each(["switched", "pushed", "picked", "skipping", "described"] as const)(
  "what varies reaches a payment by a detour, so the run asks again and the build warns: %s",
  async (name) => {
    const { on, paid } = thread(1, 2);
    await on(name).invoke({});
    expect([(await on(name).invoke(resume(true))).__interrupt__.length, paid]).toEqual([1, []]);
    expect(report.diagnostics).toContainEqual(
      expect.objectContaining({ file: `specs/${name}.ts`, code: "unstable-question" }),
    );
  },
);

test.each([
  ["guarded", 2],
  ["inside", 1],
] as const)("a question that varies harmlessly is answered once: %s", async (name, questions) => {
  const { on, paid } = thread(1);
  await on(name).invoke({});
  for (let n = 0; n < questions; n++) await on(name).invoke(resume(true));
  expect(paid).toEqual([150]);
});

test("after an edit, a question does not show what a call made of the old state", async () => {
  const graph = thread().on("describedState");
  await graph.invoke({});
  await graph.updateState({ amount: 9000 });
  expect(asked(await graph.invoke(resume(true)))).toEqual([9000]);
});
