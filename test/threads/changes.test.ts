import { resume, resumeEach } from "graphc";
import { expect, test } from "vitest";
import { failure, gate, idle, logging } from "../runtime/support.js";
import { buildGraphs } from "../support/project.js";
import { at, onThreads } from "./support.js";

/** `w` has finished and `ask` is paused when the graph changes. */
const shape = ({ field = "n", ask = "ask", fields = "", migrate = "" }) => `${logging(`${field}: sum(), ${fields}`)}
  export default S.graph({ start: "a", edges: { a: ["w", "${ask}"], w: END, ${ask}: END }, ${migrate && `migrate: { ${migrate} },`}
    nodes: { a: () => ({ ${field}: 1 }), w: async (_, run) => { await run.context.on?.(run); return { ${field}: 10 }; }, ${ask}: (_, run) => ({ log: [run.interrupt<string>("q")] }) } });`;
const RENAME = `nodes: { ask: "check" }, state: ({ n, ...rest }: any) => ({ ...rest, total: n })`;
const around = (child: string) => `import child from "./${child}.js"; ${logging()}
  export default S.graph({ start: "sub", nodes: { sub: { graph: child } }, edges: { sub: END } });`;
const caller = `import child from "./child.js"; ${logging()}
  export default S.graph({ start: ["call", "other"], edges: { call: END, other: END },
    nodes: { other: note, call: async (_, run) => { await run.context.on?.(run); return { log: (await run.call(child, {})).log }; } } });`;

const [{ graphs }, { graphs: later }] = [
  await buildGraphs({
    old: shape({}),
    added: `${logging("n: sum(), extra: value<number>(7)")} export default S.graph({ start: "a", edges: { a: ["w", "ask"], w: END, ask: "z", z: END },
      nodes: { a: note, w: note, z: note, ask: (_, run) => ({ log: [run.interrupt<string>("q")] }) } });`,
    node: shape({ ask: "check" }),
    field: shape({ field: "total" }),
    scaled: shape({ field: "total", migrate: "state: ({ n, ...rest }: any) => ({ ...rest, total: n * 100 })" }),
    line: `${logging("n: sum()")} export default S.graph({ start: "a", edges: { a: "w", w: "ask", ask: END },
      nodes: { a: note, w: note, ask: (_, run) => ({ log: [run.interrupt<string>("q")] }) } });`,
    moved: shape({ field: "total", ask: "check", migrate: RENAME }),
    aroundOld: around("old"),
    aroundNode: around("node"),
    aroundMoved: around("moved"),
    child: shape({}),
    caller,
  }),
  await buildGraphs({ child: shape({ ask: "check" }), caller }),
];

onThreads((open, database) => {
  const rowsOf = async (id: string) => (await database().storage()).read(id, 1000, 1000);

  test("added nodes and fields just work", async () => {
    const t = open(graphs.old);
    await t.invoke({});
    expect(await t.as(graphs.added).invoke(resume("x"))).toEqual({ log: ["x", "z"], n: 11, extra: 7 });
  });

  test.each([
    ["old", "node"],
    ["old", "field"],
    ["old", "scaled"],
    ["old", "line"],
    ["aroundOld", "aroundNode"],
  ] as const)("a thread of %s does not fit %s, and is untouched", async (before, after) => {
    const t = open(graphs[before]);
    await t.invoke({});
    const rows = await rowsOf(t.id);
    const changed = t.as(graphs[after]);
    for (const call of [
      () => changed.invoke(resume("x")),
      () => changed.invoke(null),
      () => changed.graph.updateState({}),
    ])
      expect((await failure(call())).code).toBe("thread-mismatch");
    expect((await changed.graph.getState()).status).toBe("paused");
    expect([await rowsOf(t.id), changed.ran]).toEqual([rows, []]);
    expect((await t.invoke(resume("x"))).log).toEqual(["x"]);
  });

  test.each([
    ["old", "moved", { log: ["x"], total: 11 }],
    ["aroundOld", "aroundMoved", { log: ["x"] }],
  ] as const)(
    "migrate carries a thread of %s to %s, with the writes of finished tasks",
    async (before, after, result) => {
      const t = open(graphs[before]);
      await t.invoke({});
      const changed = t.as(graphs[after]);
      expect([await changed.invoke(resume("x")), changed.ran]).toEqual([result, []]);
    },
  );

  test("a finished thread is converted once, and needs none of its nodes", async () => {
    const t = open(graphs.old);
    await t.invoke({});
    await t.invoke(resume("x"));
    expect((await t.as(graphs.node).graph.getState()).values.n).toBe(11);
    const changed = t.as(graphs.scaled);
    expect((await changed.invoke({})).total).toBe(1101);
    expect(await changed.invoke(resume("y"))).toEqual({ log: ["x", "y"], total: 1111 });
  });

  test("a called graph that does not fit leaves its question open", async () => {
    const t = open(graphs.caller);
    const { __interrupt__ } = await t.invoke({});
    expect((await failure(t.as(later.caller).invoke(resume("x")))).code).toBe("thread-mismatch");
    expect(await t.graph.getState()).toMatchObject({ status: "paused", interrupts: __interrupt__ });
    expect(await t.invoke(resume("y"))).toEqual({ log: ["y", "other"] });
  });

  test("a called graph that does not fit undoes no work that has finished beside it", async () => {
    const t = open(graphs.caller);
    const { __interrupt__ } = await t.invoke(
      {},
      at("other", (run) => run.interrupt("q")),
    );
    const done = gate();
    const answers = resumeEach(Object.fromEntries(__interrupt__.map(({ id }: any) => [id, "x"])));
    const hook = (run: any) => (run.node === "other" ? done.open() : done.opened.then(() => idle()));
    expect((await failure(t.as(later.caller).invoke(answers, hook))).code).toBe("thread-mismatch");
    const again = t.as(graphs.caller);
    expect([await again.invoke(null), again.ran]).toEqual([{ log: ["x", "other"] }, ["call"]]);
  });
});
