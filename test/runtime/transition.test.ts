// A host of a few lines, on nothing but the engine's step: it gets tasks, runs them when it likes, and brings them back.
import { expect, test } from "vitest";
import { Execution } from "../../dist/runtime/engine/execution.js";
import { transition, type OpenStep } from "../../dist/runtime/engine/features/transition.js";
import { newFrame, questionsOf, type Frame } from "../../dist/runtime/engine/frame.js";
import { runTask } from "../../dist/runtime/engine/task.js";
import { buildGraphs } from "../support/project.js";
import { logging, on } from "./support.js";

const { graphs } = await buildGraphs({
  orders: `${logging()}
    const inner = S.graph({ start: "pack", nodes: { pack: note, ship: note }, edges: { pack: "ship", ship: END } });
    export default S.graph({
      start: () => [send("price", 1), send("price", 2), "deliver"],
      nodes: {
        price: { each: item },
        deliver: { graph: inner },
        confirm: (_s, run) => ({ log: [run.interrupt<string>("Is it right?")] }),
      },
      edges: { price: "confirm", deliver: "confirm", confirm: END },
    });`,
  loop: `${logging()}
    export default S.graph({ start: "a", nodes: { a: { run: note, limit: { max: 5, else: END } } }, edges: { a: "a" } });`,
});

function hostOf(machine: any, thread?: object) {
  const frame: Frame = newFrame(machine.initial());
  const ran: string[] = [];
  const tasks = new Map<string, () => Promise<void>>();
  let open: OpenStep[] = [];
  return {
    frame,
    ran,
    /** Gives the names of the new tasks. Nothing but the frame and JSON lasts from one turn to the next. */
    async turn() {
      const call = { ...on((run) => void ran.push(run.node)), slots: Infinity, observers: [], steps: 0, thread };
      const { kept, started, failure } = await transition(new Execution(machine, frame, call as never), open, {
        splits: (_path, node) => node === "deliver",
        failureOf: () => undefined,
      });
      if (failure) throw failure.error;
      open = JSON.parse(JSON.stringify([...kept, ...started.map(({ step }) => step)]));
      return started.flatMap(({ execution, places }) =>
        places.map((place) => {
          const task = execution.frame.tasks[place]!;
          const name = execution.qualify(task.node) + ((task.sent?.payload as number | undefined) ?? "");
          tasks.set(name, () => runTask(execution, task));
          return name;
        }),
      );
    },
    run: (name: string) => tasks.get(name)!(),
    openPaths: () => open.map(({ path }) => path),
  };
}

const machineOf = (graph: any) => graph["~parts"][0]();

test("a host drives a fan-out, a subgraph and a pause by hand", async () => {
  let answer: { answer: string } | undefined;
  const host = hostOf(machineOf(graphs.orders), { entered() {}, answer: () => answer });
  expect(await host.turn()).toEqual(["price1", "price2", "deliver/pack"]);
  expect([host.ran, host.openPaths()]).toEqual([[], [[], ["deliver"]]]);

  // The subgraph goes on while the fan-out beside it waits, and no task is handed out twice.
  await host.run("price2");
  await host.run("deliver/pack");
  expect(await host.turn()).toEqual(["deliver/ship"]);
  await host.run("deliver/ship");
  expect([await host.turn(), host.openPaths(), host.frame.state]).toEqual([[], [[]], { log: [] }]);
  await host.run("price1");
  expect(await host.turn()).toEqual(["confirm"]);

  await host.run("confirm");
  expect([await host.turn(), host.openPaths()]).toEqual([[], []]);
  expect(questionsOf(host.frame)).toMatchObject([{ node: "confirm", value: "Is it right?" }]);
  expect(host.frame.state).toEqual({ log: (await graphs.orders.invoke({})).log });

  answer = { answer: "yes" };
  host.frame.tasks[0]!.status = "pending";
  expect(await host.turn()).toEqual(["confirm"]);
  await host.run("confirm");
  expect([await host.turn(), host.openPaths(), host.frame.tasks]).toEqual([[], [], []]);
  expect(host.frame.state).toEqual({ log: ["pack", "ship", "price1", "price2", "yes"] });
  expect(host.ran).toEqual(["price", "pack", "ship", "price"]);
});

test.each([
  [{ steps: 2, visits: {} }, "2 steps"],
  [{ steps: null, visits: { a: 2 } }, "2 visits"],
])("the bounds %j hold across turns, and a turn with no new result uses none up", async (bounds, words) => {
  const host = hostOf({ ...machineOf(graphs.loop), bounds });
  for (const _ of [1, 2]) {
    expect([await host.turn(), await host.turn()]).toEqual([["a"], []]);
    await host.run("a");
  }
  await expect(host.turn()).rejects.toMatchObject({ code: "limit", message: expect.stringContaining(words) });
});
