// Objects that a node changes after the run has taken them.
import { AIMessage } from "@langchain/core/messages";
import { resume } from "graphc";
import { expect, test } from "vitest";
import { IMPORTS } from "../langchain/support.js";
import { buildGraphs } from "../support/project.js";
import { asked, onThreads } from "./support.js";

const twice = (field: string, write: string, imports = "") => `${imports}
  const S = state({ list: ${field} }).context<{ on(run: unknown): any }>();
  const put = S.node((_s, run) => ({ list: ${write} }));
  export default S.graph({ start: "working", nodes: { working: put, done: put }, edges: { working: "done", done: END } });`;
const BILLS = "const S = state({ paid: sum() }).context<{ on(run: unknown): void }>();";
const RETRY = "retry: { attempts: 2, delay: 0 }";
const CHARGE = "bill.cents += 10; run.interrupt(bill.cents); run.context.on(run); return { paid: bill.cents };";
const { graphs } = await buildGraphs({
  replaced: twice("messages()", "[run.context.on(run)]", IMPORTS),
  bare: twice("messages()", "run.context.on(run)", IMPORTS),
  overwritten: twice("append<object>()", "overwrite([run.context.on(run)])"),
  appended: twice("append<object>()", "[run.context.on(run)]"),
  payload: `${BILLS} export default S.graph({ start: () => [send("pay", { cents: 100 })], edges: { pay: END },
    nodes: { pay: { ${RETRY}, each: (bill: { cents: number }, run) => { ${CHARGE} } } } });`,
  kept: `${BILLS} export default S.graph({ start: "pay", edges: { pay: END },
    nodes: { pay: { ${RETRY}, run: async (_s, run) => { const bill = await run.once("quote", () => ({ cents: 100 })); ${CHARGE} } } } });`,
  paged: `const S = state({ rows: append<string>(), seen: merge<Record<string, true>>({}) }).context<{ on(run: unknown): any }>();
    const read = S.node((_s, run) => { const { rows, seen } = run.context.on(run); return { rows, seen }; });
    const pages = S.graph({ start: "a", nodes: { a: read, b: read }, edges: { a: "b", b: END } });
    export default S.graph({ start: "pages", nodes: { pages: { graph: pages } }, edges: { pages: END } });`,
});

onThreads((open) => {
  test.each([
    ["replaced", new AIMessage({ id: "status", content: "" }), ["done"]],
    ["bare", new AIMessage({ id: "status", content: "" }), ["done"]],
    ["overwritten", {}, ["done"]],
    ["appended", {}, ["done", "done"]],
  ])("%s: the thread holds what the call returned", async (name, status, expected) => {
    const thread = open(graphs[name]);
    const result = await thread.invoke({}, (run) => Object.assign(status, { content: run.node }));
    const { values } = await thread.graph.getState();
    for (const { list } of [result, values]) expect(list.map(({ content }: any) => content)).toEqual(expected);
  });

  test.each([
    ["payload", 0],
    ["payload", 1],
    ["kept", 0],
    ["kept", 1],
  ])("%s, with %i failures: what is paid is what was shown", async (name, failures) => {
    const thread = open(graphs[name]);
    expect(asked(await thread.invoke({}))).toEqual([110]);
    const result = await thread.invoke(resume(true), () => {
      if (thread.ran.length <= failures) throw new Error("busy");
    });
    expect(result).toEqual({ paid: 110 });
  });

  test("a subgraph hands on what each step wrote, though a node fills one list and one record anew", async () => {
    const page = { rows: [""], seen: {} as Record<string, true> };
    const result = await open(graphs.paged).invoke({}, ({ node }) => {
      delete page.seen[page.rows[0]!];
      [page.rows[0], page.seen[node]] = [node, true];
      return page;
    });
    expect(result).toEqual({ rows: ["a", "b"], seen: { a: true, b: true } });
  });
});
