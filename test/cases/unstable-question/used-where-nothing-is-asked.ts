// expect: ok
import { END, state, value } from "graphc";

export default state({ amount: value(0), paid: value(0) })
  .context<{ propose: () => Promise<{ amount: number }>; pay: (amount: number, ok?: boolean) => Promise<void> }>()
  .graph({
    input: [],
    start: "work",
    nodes: {
      work: async (s, run) => {
        const { amount } = await run.context.propose();
        if (s.amount > 0) return { paid: run.interrupt<number>({ amount }) };
        return { paid: amount };
      },
    },
    edges: { work: END },
  });
