// `migrate.version`, and all that a thread holds beside its state when only a type has changed.
import { memoryCheckpointer, resume } from "graphc";
import { check } from "graphc/compiler";
import { expect, test } from "vitest";
import { saying, IMPORTS } from "../langchain/support.js";
import { failure } from "../runtime/support.js";
import { buildGraphs, makeProject, specFiles } from "../support/project.js";
import { onThreads } from "./support.js";

const ASK = `(_, run) => void run.interrupt("q")`;
const alone = (fields: string, migrate = "") =>
  `export default state({ ${fields} }).graph({ ${migrate && `migrate: { ${migrate} },`} start: "ask", nodes: { ask: ${ASK} }, edges: { ask: END } });`;
/** `w` has finished and `ask` is paused when the graph changes. */
const beside = (fields: string, update: string, migrate = "") =>
  `export default state({ ${fields} }).graph({ ${migrate && `migrate: { ${migrate} },`} start: ["w", "ask"],
    nodes: { w: () => (${update}), ask: ${ASK} }, edges: { w: END, ask: END } });`;
/** The child has written `price`, and is paused. */
const nested = (type: string, price: string, outer = "", inner = "") => `const S = state({ price: value<${type}>() });
  const child = S.graph({ ${inner && `migrate: { ${inner} },`} start: "w", nodes: { w: () => ({ price: ${price} }), ask: ${ASK} }, edges: { w: "ask", ask: END } });
  export default S.graph({ ${outer && `migrate: { ${outer} },`} start: "sub", nodes: { sub: { graph: child } }, edges: { sub: END } });`;
const holding = ({ payload = "number", answer = "number", result = "number", version = 0 }) =>
  `export default state({}).graph({ migrate: { version: ${version} }, start: () => send("work", JSON.parse("1")), edges: { work: END },
    nodes: { work: { each: async (_: ${payload}, run) => { await run.once("k", () => 1 as unknown as ${result}); run.interrupt<${answer}>("one"); run.interrupt<${answer}>("two"); } } } });`;
const agent = (field: string, write: string, migrate = "") => `${IMPORTS}
  const S = state({ messages: messages(), paid: ${field} }).context<{ model: BaseChatModel }>();
  const named = (name: string) => ({ name, description: name, schema: z.object({}) });
  const pay = stateTool(S, named("pay"), () => ({ content: "paid", update: { paid: ${write} } }));
  const ask = stateTool(S, named("ask"), (_args, _s, run) => run.interrupt<string>("q"));
  export default toolAgent(S, { limit: 3, tools: [pay, ask], ${migrate && `migrate: { ${migrate} }`} });`;

const CENTS = "state: (old) => ({ n: old.n * 100 })";
const WRAP = "version: 1, state: (old) => (old.price === undefined ? {} : { price: { amount: old.price } })";
const OLD = `n: sum(1), price: value(2), items: append<number>(), tags: merge<Record<string, number>>({ a: 1 }), kept: append<string>()`;
const NEW = `n: sum(), price: value({ amount: 0 }), items: append<string>(), tags: merge<Record<string, string>>({}), kept: append<string>()`;
const CONVERT = `version: 1, state: (old) => ({ n: old.n * 100, price: { amount: old.price }, items: old.items.map(String),
  tags: Object.fromEntries(Object.entries(old.tags).map(([key, n]) => [key, String(n)])) })`;
const JOINED = `reducer((all: string, one: string) => all + one, "")`;

const { graphs } = await buildGraphs({
  v0: alone("n: value(3)"),
  v1: alone("n: value(3)", `version: 1, ${CENTS}`),
  v1Wider: alone("n: value(3), more: value(0)", `version: 1, state: (old) => ({ n: old.n * 100, more: 1 })`),
  v1Renamed: alone("cents: value(3)", `version: 1, state: (old) => ({ cents: old.n })`),
  v3: alone("n: value(3), from: value(-1)", "version: 3, state: (_, from) => ({ from })"),
  unversioned: alone("n: value(3)", CENTS),
  bad: alone("n: value(3)", "version: Number(process.env.NO_SUCH_VERSION)"),
  writes: beside(OLD, `{ n: 2, price: 5, items: [7], tags: { b: 2 }, kept: ["k"] }`),
  converted: beside(NEW, "{}", CONVERT),
  dollars: beside("dollars: value(1)", "{ dollars: 5 }"),
  cents: beside("cents: value(0)", "{}", "version: 1, state: (old) => ({ cents: old.dollars * 100 })"),
  boxed: beside("box: value({ v: 0 })", "{}", "state: (old) => ({ box: { v: old.dollars } })"),
  inPlace: beside(OLD, "{}", "version: 1, state: (old) => (old.items.unshift(0), old)"),
  reduced: beside(`text: ${JOINED}`, `{ text: "a" }`),
  shouted: beside(`text: ${JOINED}`, "{}", "version: 1, state: (old) => ({ text: old.text.toUpperCase() })"),
  counted: beside(`text: reducer((all: string, one: number) => all + one.toFixed(), "")`, "{}", "version: 1"),
  nested: nested("number", "5"),
  outerOnly: nested("{ amount: number }", "{ amount: 0 }", WRAP),
  both: nested("{ amount: number }", "{ amount: 0 }", WRAP, WRAP),
  holds: holding({}),
  wider: holding({ payload: "number | string", answer: "number | null", result: "unknown", version: 1 }),
  payload: holding({ payload: "{ id: number }", version: 1 }),
  answer: holding({ answer: "boolean", version: 1 }),
  result: holding({ result: "string[]", version: 1 }),
  agent: agent("append<number>()", "[5]"),
  laterAgent: agent(
    "append<string>()",
    '["new"]',
    "version: 1, state: (old) => ({ paid: old.paid.map((n: number) => `$${n}`) })",
  ),
});

onThreads((open, database) => {
  const paused = async (graph: unknown) => {
    const t = open(graph);
    await t.invoke({});
    return t;
  };
  const expectRefused = async (t: ReturnType<typeof open>, graph: unknown, words: string) => {
    const rows = async () => (await database().storage()).read(t.id, 1000, 1000);
    const before = await rows();
    expect(await failure(t.as(graph).invoke(resume(1)))).toMatchObject({
      code: "thread-mismatch",
      message: expect.stringContaining(words),
    });
    expect(await rows()).toEqual(before);
  };

  test("state runs once for a lower version, though no field has changed", async () => {
    const t = (await paused(graphs.v0)).as(graphs.v1);
    expect((await t.graph.getState()).values).toEqual({ n: 300 });
    await t.graph.updateState({});
    expect(await t.invoke(resume(1))).toEqual({ n: 300 });
    await t.invoke({});
    expect(await t.as(graphs.v1Wider).invoke(resume(1))).toEqual({ n: 300, more: 0 });
  });

  test("state is told the saved version, and does not run on a new thread or with no version", async () => {
    expect((await (await paused(graphs.v0)).as(graphs.v3).invoke(resume(1))).from).toBe(0);
    expect((await (await paused(graphs.v1)).as(graphs.v3).invoke(resume(1))).from).toBe(1);
    expect((await (await paused(graphs.v3)).invoke(resume(1))).from).toBe(-1);
    expect(await (await paused(graphs.v0)).as(graphs.unversioned).invoke(resume(1))).toEqual({ n: 3 });
  });

  test("a higher version is refused, and so is a lost field under the same one", async () => {
    const t = await paused(graphs.v1);
    await expectRefused(t, graphs.v0, "saved by version 1, and this is version 0");
    expect((await failure(t.as(graphs.v0).invoke({}, undefined, { discard: true }))).code).toBe("thread-mismatch");
    await expectRefused(t, graphs.v1Renamed, "raise `migrate.version`");
  });

  test("a version that is no whole number is refused", async () => {
    expect((await failure(open(graphs.bad).invoke({}))).message).toContain("must be a whole number from 0, and is NaN");
  });

  test.each([
    ["writes", "converted", { n: 300, price: { amount: 5 }, items: ["7"], tags: { a: "1", b: "2" }, kept: ["k"] }],
    ["writes", "inPlace", { n: 3, price: 5, items: [0, 7], tags: { a: 1, b: 2 }, kept: ["k"] }],
    ["dollars", "cents", { cents: 500 }],
    ["nested", "both", { price: { amount: 5 } }],
  ] as const)("the pending writes of %s are converted for %s", async (before, after, result) => {
    expect(await (await paused(graphs[before])).as(graphs[after]).invoke(resume(1))).toEqual(result);
  });

  test.each([
    ["dollars", "boxed", 'a write to "dollars"'],
    ["reduced", "shouted", 'a write to "text"'],
    ["reduced", "counted", 'a write to "text" that is of an earlier type'],
    ["nested", "outerOnly", "has a copy of its own"],
  ] as const)("what %s has pending is refused by %s", async (before, after, words) => {
    await expectRefused(await paused(graphs[before]), graphs[after], words);
  });

  test("a payload, an answer and a result must fit as they are", async () => {
    const t = await paused(graphs.holds);
    await t.invoke(resume(1));
    await expectRefused(t, graphs.payload, 'a payload for "work"');
    await expectRefused(t, graphs.answer, 'an answer to "work"');
    await expectRefused(t, graphs.result, 'a result of once("k")');
    expect(await t.as(graphs.wider).invoke(resume(1))).toEqual({});
  });
});

test.each([
  ["a resume", resume("yes")],
  ["new input", { messages: "again" }],
])("the write of a finished tool call is converted for %s", async (_, input) => {
  const model = saying(
    [
      ["pay", {}],
      ["ask", {}],
    ],
    "done",
  );
  const options = { context: { model }, thread: "t", checkpointer: memoryCheckpointer(), discard: true };
  await graphs.agent.invoke({ messages: "go", paid: [1] }, options);
  expect((await graphs.laterAgent.invoke(input, options)).paid).toEqual(["$1", "$5"]);
});

test.each(["1.5", "-1", '"2"'])("the constant version %s is an error at build time", async (version) => {
  const { diagnostics } = await check("specs", {
    cwd: makeProject(specFiles({ a: alone("", `version: ${version}`) })),
  });
  expect(diagnostics).toMatchObject([{ code: "type-error", message: "a version must be a whole number from 0" }]);
});
