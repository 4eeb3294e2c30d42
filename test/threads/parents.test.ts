import { memoryCheckpointer, resume } from "graphc";
import { expect, test } from "vitest";
import { buildGraphs } from "../support/project.js";
import { at, boom, onThreads } from "./support.js";

const { graphs } = await buildGraphs({
  steps: `
    const S = state({ log: append<string>(), text: value("") }).context<{ on: (run: any) => any }>();
    const node = S.node(async (_s, run) => ({ log: [run.node], text: (await run.context.on(run)) ?? "" }));
    export default S.graph({ start: "a", nodes: { a: node, b: node }, edges: { a: "b", b: END } });`,
});

async function historyOf(graph: any) {
  const all: any[] = [];
  for await (const state of graph.getStateHistory()) all.push(state);
  return all;
}

/** The log at each checkpoint, from the newest back along its branch. It fails if a parent is not in the history. */
async function branchOf(graph: any) {
  const history = await historyOf(graph);
  for (const { checkpoint, parent } of history) expect((await graph.getState({ checkpoint })).parent).toBe(parent);
  const logs: string[] = [];
  for (let id = history[0].checkpoint; id !== "0";) {
    const state = history.find(({ checkpoint }) => checkpoint === id);
    logs.push(state.values.log.join(""));
    id = state.parent;
  }
  return logs;
}

onThreads((open) => {
  test("a checkpoint's parent is the one before it in the history, past rows of progress", async () => {
    const thread = open(graphs.steps);
    await thread.invoke({ log: ["1"] }, (run) => run.once("x", () => ""));
    await thread.invoke(
      { log: ["2"] },
      at("b", (run) => run.interrupt("?")),
    );
    await thread.invoke(
      resume(""),
      at("b", (run) => run.interrupt("?")),
    );
    expect(await branchOf(thread.graph)).toEqual(["1ab2ab", "1ab2a", "1ab2a", "1ab2", "1ab", "1a", "1"]);
    const edited = await thread.graph.updateState({ log: ["!"] }, { checkpoint: "1" });
    expect(edited.parent).toBe("1");
    expect(await branchOf(thread.graph)).toEqual(["1!", "1"]);
  });

  test("a checkpoint that takes another's place takes its parent, and its branches", async () => {
    const thread = open(graphs.steps);
    await thread.invoke({ log: ["1"] }, undefined, { pauseBefore: ["b"] });
    expect((await historyOf(thread.graph)).map(({ checkpoint, parent }) => [checkpoint, parent])).toEqual([
      ["3", "1"],
      ["1", "0"],
    ]);
    await thread.invoke(null, boom).catch(() => {});
    expect(await branchOf(thread.graph)).toEqual(["1a", "1a", "1"]);
    await thread.invoke(null, undefined, { checkpoint: "2" });
    expect((await thread.graph.getState()).parent).toBe("3");
  });

  test("a branch whose first row is a whole document knows its parent", async () => {
    const thread = open(graphs.steps);
    for (const mark of "123") await thread.invoke({ log: [mark] }, () => crypto.randomUUID().repeat(2000));
    for (const { checkpoint } of await historyOf(thread.graph))
      expect((await thread.graph.updateState({ text: "" }, { checkpoint })).parent).toBe(checkpoint);
  });

  test('new input at "0" starts over, and the other branch stays', async () => {
    const thread = open(graphs.steps);
    await thread.invoke({ log: ["1"] });
    expect(await thread.invoke({ log: ["2"] }, undefined, { checkpoint: "0" })).toMatchObject({ log: ["2", "a", "b"] });
    expect(await branchOf(thread.graph)).toEqual(["2ab", "2a", "2"]);
    expect(await historyOf(thread.graph)).toHaveLength(6);
    await expect(thread.invoke(null, undefined, { checkpoint: "0" })).rejects.toMatchObject({ code: "invalid-input" });
  });

  test("to start over refunds nothing of a thread's budget", async () => {
    const thread = open(graphs.steps);
    const spend = (run: any) =>
      run.spend(
        "fake",
        () => "",
        () => undefined,
      );
    const budget = { calls: 3, per: "thread" };
    await thread.invoke({}, spend, { budget });
    await expect(thread.invoke({}, spend, { budget, checkpoint: "0" })).rejects.toMatchObject({ code: "budget" });
  });
});

test("pruning changes no parent", async () => {
  const checkpointer = memoryCheckpointer();
  const graph = graphs.steps.with({ thread: "t", checkpointer, context: { on: () => {} } });
  await graph.invoke({ log: ["1"] });
  await graph.invoke({ log: ["2"] }, { checkpoint: "1" });
  await checkpointer.prune("t", { keep: 4 });
  expect((await historyOf(graph)).map(({ parent }) => parent)).toEqual(["5", "4", "1", "2"]);
});
