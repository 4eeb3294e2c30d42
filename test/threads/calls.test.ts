import { Annotation, Command, interrupt, MemorySaver, START, StateGraph } from "@langchain/langgraph";
import { createCheckpointer, resume } from "graphc";
import { describe, expect, test } from "vitest";
import { collect, failure, gate, idle, logging, never } from "../runtime/support.js";
import { buildGraphs } from "../support/project.js";
import { asked, at, boom, idsOf, onThreads } from "./support.js";

const S = logging();
const { graphs } = await buildGraphs({
  line: `${S} export default S.graph({ start: "a", nodes: { a: note, b: note }, edges: { a: "b", b: END } });`,
  pair: `${S} export default S.graph({ start: ["a", "b"], nodes: { a: note, b: note }, edges: { a: END, b: END } });`,
  routed: `${S} export default S.graph({ start: "a", nodes: { a: note, b: note }, edges: { a: async (_, run) => { await run.context.on?.(run, "router"); return "b" as const; }, b: END } });`,
  limited: `${S} export default S.graph({ start: "a", nodes: { a: { run: note, limit: 2 } }, edges: { a: (s) => (s.log.length >= 3 ? END : "a") } });`,
  around: `import limited from "./limited.js"; ${S} export default S.graph({ start: "sub", nodes: { sub: { graph: limited } }, edges: { sub: END } });`,
  any: `${logging("data: value<unknown>()")} export default S.graph({ start: "a", edges: { a: "b", b: END },
    nodes: { a: async (_, run) => (await run.context.on?.(run)) as unknown as { data: unknown }, b: note } });`,
  counted: `let runs = 0; export default state({ calls: reducer((all: number[], _: null) => [...all, ++runs], []) }).graph({ start: ["a", "b"], edges: { a: END, b: END },
    nodes: { a: () => ({ calls: null }), b: (_, run) => ({ calls: run.interrupt<null>("q") }) } });`,
});
const ask = (run: any) => run.interrupt(run.node);

onThreads((open, database) => {
  test("after a failure, what finished does not run again", async () => {
    const t = open(graphs.pair);
    expect(
      await failure(
        t.invoke(
          {},
          at("b", () => idle().then(boom)),
        ),
      ),
    ).toMatchObject({ code: "node-failed", state: { log: [] } });
    expect(await t.graph.getState()).toMatchObject({ status: "failed", next: ["b"], values: { log: [] } });
    expect([await t.invoke(null), t.ran]).toEqual([{ log: ["a", "b"] }, ["a", "b", "b"]]);
    expect([await t.invoke(null), t.ran.length]).toEqual([{ log: ["a", "b"] }, 3]);
  });

  test("new input drops the pending work of a failed run", async () => {
    const t = open(graphs.pair);
    await failure(
      t.invoke(
        { log: ["1"] },
        at("b", () => idle().then(boom)),
      ),
    );
    expect(await t.invoke({ log: ["2"] })).toEqual({ log: ["1", "2", "a", "b"] });
  });

  test("an aborted run goes on", async () => {
    const t = open(graphs.line);
    const controller = new AbortController();
    expect(
      (
        await failure(
          t.invoke(
            {},
            at("b", () => (controller.abort(), never())),
            { signal: controller.signal },
          ),
        )
      ).code,
    ).toBe("aborted");
    expect([await t.invoke(null), t.ran]).toEqual([{ log: ["a", "b"] }, ["a", "b", "b"]]);
  });

  test("leaving a stream frees the thread, which goes on", async () => {
    const t = open(graphs.line);
    for await (const event of t.stream({})) if (event.type === "update") break;
    expect([await t.invoke(null), t.ran]).toEqual([{ log: ["a", "b"] }, ["a", "b"]]);
  });

  test("a router that threw is tried again, and its node is not", async () => {
    const t = open(graphs.routed);
    const calls: string[] = [];
    const hook =
      (fails: boolean) =>
      (run: any, what = run.node) => (calls.push(what), fails && what === "router" && boom());
    for (const input of [{}, null]) expect((await failure(t.invoke(input, hook(true)))).code).toBe("node-failed");
    expect(await t.invoke(null, hook(false))).toEqual({ log: ["a", "b"] });
    expect(calls).toEqual(["a", "router", "router", "router", "b"]);
  });

  test.each([[{ nope: 1 }], [{ log: 1 }], [5]])("a node that returned %o runs again", async (update) => {
    const t = open(graphs.any);
    expect((await failure(t.invoke({}, () => update))).code).toBe("invalid-update");
    expect(await t.invoke(null, () => ({ data: 1 }))).toEqual({ data: 1, log: ["b"] });
  });

  test.each(["limited", "around"] as const)("in %s, a spent limit stays spent until resetLimits", async (name) => {
    const t = open(graphs[name]);
    for (const input of [{}, null]) expect((await failure(t.invoke(input))).code).toBe("limit");
    expect(await t.invoke(null, undefined, { resetLimits: true })).toEqual({ log: ["a", "a", "a"] });
    expect(await t.invoke({})).toEqual({ log: ["a", "a", "a", "a"] });
  });

  test("the history lists each step, and a branch leaves it whole", async () => {
    const t = open(graphs.line);
    expect(await t.graph.getState()).toBeUndefined();
    await t.invoke({});
    const history = await collect(t.graph.getStateHistory());
    expect(history.map(({ values, next, status }) => [values.log, next, status])).toEqual([
      [["a", "b"], [], "done"],
      [["a"], ["b"], "pending"],
      [[], ["a"], "pending"],
    ]);
    const { checkpoint } = history[1];
    expect(await t.graph.getState({ checkpoint })).toEqual(history[1]);
    await t.graph.updateState({ log: ["edit"] }, { checkpoint });
    expect(await t.invoke(null)).toEqual({ log: ["a", "edit", "b"] });
    expect((await collect(t.graph.getStateHistory())).slice(2)).toEqual(history);
    expect((await failure(t.invoke(null, undefined, { checkpoint: "999" }))).code).toBe("invalid-input");
  });

  test("going back to a pause makes it the head", async () => {
    const t = open(graphs.line);
    await t.invoke({}, at("b", ask));
    const { checkpoint } = await t.graph.getState();
    await t.invoke(resume("first"), at("b", ask));
    expect(asked(await t.invoke(null, undefined, { checkpoint }))).toEqual(["b"]);
    let answer: unknown;
    expect(await t.invoke(resume("second"), (run) => (answer = ask(run)))).toEqual({ log: ["a", "b"] });
    expect(answer).toBe("second");
  });

  test("updateState keeps questions and finished writes, and a refused one changes nothing", async () => {
    const t = open(graphs.pair);
    const { __interrupt__ } = await t.invoke({}, at("b", ask));
    const edited = await t.graph.updateState({ log: ["edit"] });
    expect(edited).toMatchObject({ status: "paused", next: ["b"], interrupts: __interrupt__ });
    expect((await failure(t.graph.updateState({ log: ["lost"], nope: 1 }))).code).toBe("invalid-update");
    expect(await t.graph.getState()).toEqual(edited);
    expect(await t.invoke(resume(1), ask)).toEqual({ log: ["edit", "a", "b"] });
  });

  test("a reducer runs once a write, and never on loading", async () => {
    const t = open(graphs.counted);
    const [first] = (await t.invoke({ calls: null })).calls;
    await collect(t.graph.getStateHistory());
    expect(await t.invoke(resume(null))).toEqual({ calls: [first, first + 1, first + 2] });
  });

  test("NUL, lone surrogates, bigint and look-alikes of tags come back", async () => {
    const t = open(graphs.any, `'; "%_\0`);
    const data = { "\0": "\0\ud800", big: 2n ** 80n, map: new Map([[new Date(5), -0]]), fake: { $: "bigint", v: "1" } };
    await t.invoke({}, () => ({ data }));
    expect((await t.graph.getState()).values).toEqual({ data, log: ["b"] });
    expect(await open(graphs.any, `'; "%x\0`).graph.getState()).toBeUndefined();
  });

  test.each([1, null, {}, ""])("%o is no thread id", async (thread) => {
    expect((await failure(open(graphs.line).invoke({}, undefined, { thread }))).code).toBe("invalid-input");
  });

  test("unsaveable state is named by its path, and stops the run before the next node", async () => {
    const t = open(graphs.any);
    const error = await failure(t.invoke({}, () => ({ data: { list: [1, () => {}] } })));
    expect([error.code, error.message, t.ran]).toEqual(["unsaveable", expect.stringContaining("data.list[1]"), ["a"]]);
    expect(await t.invoke(null, () => ({ data: 1 }))).toEqual({ data: 1, log: ["b"] });
  });

  test("the context is not saved", async () => {
    const t = open(graphs.line, "context");
    await t.graph.invoke({ log: ["visible"] }, { context: { key: "s3cret", on: at("b", ask) } });
    const rows = await (await database().storage()).read("context", 1000, 1000);
    const text = rows.map(({ data }) => Buffer.from(data).toString()).join("");
    expect([text.includes("visible"), text.includes("s3cret")]).toEqual([true, false]);
  });

  test("a caller that has lost its lease saves nothing and starts no further node", async () => {
    const storage = await database().storage();
    let owner = "";
    const spy = Object.assign(Object.create(storage), {
      claim: (name: string, who: string, ms: number) => storage.claim(name, (owner = who), ms),
    });
    const [t, rival] = [open(graphs.line, "lease"), open(graphs.line, "lease")];
    const lose = () => storage.release("lease", owner).then(() => rival.invoke({ log: ["rival"] }));
    expect((await failure(t.invoke({}, lose, { checkpointer: createCheckpointer(spy) }))).code).toBe("thread-busy");
    expect([t.ran, (await t.graph.getState()).values]).toEqual([["a"], { log: ["rival", "a", "b"] }]);
  });

  describe("beside LangGraph", () => {
    function theirs(hook: (node: string) => unknown, ...nodes: string[]) {
      const builder: any = new StateGraph(
        Annotation.Root({ log: Annotation<string[]>({ reducer: (a, b) => a.concat(b), default: () => [] }) }),
      );
      for (const node of nodes)
        builder.addNode(node, async () => ({ log: [(await hook(node)) ?? node] })).addEdge(START, node);
      const graph = builder
        .compile({ checkpointer: new MemorySaver() })
        .withConfig({ configurable: { thread_id: "t" } });
      return {
        invoke: (input: unknown) => graph.invoke(input),
        state: () => graph.getState({ configurable: { thread_id: "t" } }),
      };
    }

    test("one answer to several questions is an error that lists the ids", async () => {
      const other = theirs(interrupt, "a", "b");
      await other.invoke({});
      expect(await other.invoke(new Command({ resume: "x" }))).toEqual({ log: ["x", "x"] });
      const t = open(graphs.pair);
      const ids = idsOf(await t.invoke({}, ask));
      const error = await failure(t.invoke(resume("x"), ask));
      expect([error.code, ids.filter((id) => error.message.includes(id)).length]).toEqual(["invalid-resume", 2]);
    });

    test("resuming a thread that is not paused is an error", async () => {
      const other = theirs(() => {}, "a", "b");
      await other.invoke({});
      expect(await other.invoke(new Command({ resume: "x" }))).toEqual({ log: ["a", "b"] });
      const t = open(graphs.pair);
      for (const input of [resume("x"), null]) expect((await failure(t.invoke(input))).code).toBe("invalid-resume");
      await t.invoke({});
      expect((await failure(t.stream(resume("x")).next())).code).toBe("invalid-resume");
    });

    test("new input on a paused thread is an error, unless asked for", async () => {
      let asks = true;
      const other = theirs((node) => (asks ? interrupt(node) : node), "a", "b");
      await other.invoke({});
      asks = false;
      expect(await other.invoke({ log: ["new"] })).toEqual({ log: ["new", "a", "b"] });
      const t = open(graphs.pair);
      await t.invoke({}, ask);
      expect((await failure(t.invoke({ log: ["new"] }))).code).toBe("thread-paused");
      expect(await t.invoke({ log: ["new"] }, undefined, { discard: true })).toEqual({ log: ["new", "a", "b"] });
    });

    test("the second of two calls at once fails before any node runs", async () => {
      const other = theirs(() => idle(), "a");
      await Promise.all([other.invoke({ log: ["1"] }), other.invoke({ log: ["2"] })]);
      expect((await other.state()).values.log).toHaveLength(2);
      const t = open(graphs.line);
      await t.invoke({}, ask);
      const [started, held] = [gate(), gate()];
      const first = t.invoke(
        resume(1),
        at("a", (run) => (ask(run), started.open(), held.opened)),
      );
      await started.opened;
      const checkpointer = await database().checkpointer();
      for (const input of [resume(1), null, {}])
        expect((await failure(t.invoke(input, ask, { checkpointer }))).code).toBe("thread-busy");
      expect((await failure(t.graph.updateState({}))).code).toBe("thread-busy");
      held.open();
      expect([await first, t.ran]).toEqual([{ log: ["a", "b"] }, ["a", "a", "b"]]);
    });
  });
});
