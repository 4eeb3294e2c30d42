import { Annotation, END, START, StateGraph } from "@langchain/langgraph";
import { assign, createActor, createMachine, fromPromise, toPromise } from "xstate";
import loop from "./generated/loop.js";
import { race, type Target } from "./measure.js";
import { STEPS } from "./specs/loop.js";

const step = async (_state: { count: number }): Promise<{ count: number }> => ({ count: 1 });

async function byHand(): Promise<object> {
  let state = { count: 0 };
  while (state.count < STEPS) {
    const update = await step(state);
    state = { ...state, count: state.count + update.count };
  }
  return state;
}

const xstate = createMachine({
  context: { count: 0 },
  initial: "step",
  output: ({ context }) => context,
  states: {
    step: {
      invoke: {
        src: fromPromise<{ count: number }, { count: number }>(({ input }) => step(input)),
        input: ({ context }) => context,
        onDone: {
          target: "route",
          actions: assign({ count: ({ context, event }) => context.count + (event.output as { count: number }).count }),
        },
      },
    },
    route: { always: [{ guard: ({ context }) => context.count >= STEPS, target: "done" }, { target: "step" }] },
    done: { type: "final" },
  },
});

const langgraph = new StateGraph(
  Annotation.Root({ count: Annotation<number>({ reducer: (a, b) => a + b, default: () => 0 }) }),
)
  .addNode("step", step)
  .addEdge(START, "step")
  .addConditionalEdges("step", (s) => (s.count >= STEPS ? END : "step"))
  .compile();

export async function sequential(): Promise<Target[]> {
  const work = { units: STEPS, expected: { count: STEPS } };
  const [hand = 0, ours = 0, machine = 0, peer = 0] = await race("A loop of 1,000 async steps", "step", [
    { name: "a hand-written while loop", run: byHand, ...work },
    { name: "graphc", run: () => loop.invoke({}), ...work },
    { name: "XState", run: () => toPromise(createActor(xstate).start()), ...work },
    { name: "LangGraph.js", run: () => langgraph.invoke({ count: 0 }, { recursionLimit: STEPS + 1 }), ...work },
  ]);
  return [
    { what: "graphc ÷ hand-written", value: ours / hand, atMost: 3 },
    { what: "XState ÷ graphc", value: machine / ours, atLeast: 50 },
    { what: "LangGraph.js ÷ graphc", value: peer / ours, atLeast: 500 },
  ];
}
