import { assign, createActor, createMachine, fromPromise, toPromise } from "xstate";

const step = async (_state: { count: number }): Promise<{ count: number }> => ({ count: 1 });

const machine = createMachine({
  context: ({ input }: { input: number }) => ({ count: input }),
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
    route: { always: [{ guard: ({ context }) => context.count >= 1000, target: "done" }, { target: "step" }] },
    done: { type: "final" },
  },
});

export default (count: number) => () => toPromise(createActor(machine, { input: count }).start());
