// expect: ok
import { END, state, value } from "graphc";

export default state({ amount: value(0), paid: value(0) })
  .context<{ propose: () => Promise<{ amount: number }>; pay: (amount: number, ok?: boolean) => Promise<void> }>()
  .graph({
    input: [],
    start: "work",
    nodes: {
      work: async (s, run) => {
        const offer = await run.context.propose();
        for (;;) {
          const paid = run.interrupt<number>({ offer });
          if (paid > s.amount) return { paid };
        }
      },
    },
    edges: { work: END },
  });
