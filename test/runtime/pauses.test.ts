import { expect, test } from "vitest";
import { buildGraphs } from "../support/project.js";
import { collect, failure, logging } from "./support.js";

const S = logging();
const { graphs } = await buildGraphs({
  ask: `${S} export default S.graph({ start: "a", edges: { a: "ask", ask: END },
    nodes: { a: note, ask: (_, run) => ({ log: [run.interrupt<string>({ ok: "?" })] }) } });`,
  caught: `${S} export default S.graph({ start: "a", edges: { a: "b", b: END }, nodes: { b: note,
    a: { retry: { attempts: 3, delay: 0 }, onError: "b", run: async (_, run) => { try { run.interrupt("q"); } catch { await run.context.on?.(run); } return { log: ["a"] }; } } } });`,
  several: `import ask from "./ask.js"; ${S} export default S.graph({ start: () => ["sub", "call", send("w", 1), send("w", 2)], edges: { sub: END, call: END, w: END },
    nodes: { sub: { graph: ask }, call: async (_, run) => { await Promise.all([run.call(ask, {}), run.call(ask, {})]); }, w: { each: (n: number, run) => { run.interrupt(n); } } } });`,
  router: `${S} export default S.graph({ start: "a", nodes: { a: () => {} }, edges: { a: async (_, run) => { await run.context.on?.(run); return END; } } });`,
});
const question = { id: expect.any(String), node: "ask", value: { ok: "?" } };

test("a pause returns the state so far and its question", async () => {
  expect(await graphs.ask.invoke({})).toEqual({ log: ["a"], __interrupt__: [question] });
});

test("a stream ends with the question and then done", async () => {
  expect((await collect(graphs.ask.stream({}))).slice(-2)).toEqual([
    { type: "interrupt", step: 2, path: [], ...question },
    { type: "done", step: 2, path: [], output: { log: ["a"], __interrupt__: [question] } },
  ]);
});

test.each([
  ["returns", () => {}],
  ["throws", () => Promise.reject(new Error("boom"))],
])("a node that catches the pause and %s is paused, unseen by retry and onError", async (_, then) => {
  const seen: string[] = [];
  const result = await graphs.caught.invoke({}, { context: { on: (run: any) => (seen.push(run.node), then()) } });
  expect([result, seen]).toEqual([{ log: [], __interrupt__: [{ ...question, node: "a", value: "q" }] }, ["a"]]);
});

test.each([1, undefined])(
  "at concurrency %s, every open question comes back in task order with its own id",
  async (concurrency) => {
    const questions = (await graphs.several.invoke({}, { concurrency })).__interrupt__;
    expect(questions.map(({ node }: any) => node)).toEqual(["call/ask", "call/ask", "sub/ask", "w", "w"]);
    expect(new Set(questions.map(({ id }: any) => id)).size).toBe(5);
  },
);

test("an interrupt event has the path and step of the subgraph that asked", async () => {
  const events = (await collect(graphs.several.stream({}))).filter(({ type }) => type === "interrupt");
  expect(events.map(({ path, step }) => `${path}:${step}`)).toEqual(["call:2", "call:2", "sub:2", ":1", ":1"]);
});

test("a router cannot pause", async () => {
  expect(await failure(graphs.router.invoke({}, { context: { on: (run: any) => run.interrupt("q") } }))).toMatchObject({
    code: "node-failed",
    node: "a",
  });
});
