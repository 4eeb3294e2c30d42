// expect: unstable-question warning
import { END, state, value } from "graphc";

export default state({ amount: value(0), paid: value(0) })
  .context<{ propose: () => Promise<{ amount: number }>; pay: (amount: number, ok?: boolean) => Promise<void> }>()
  .graph({
    input: [],
    start: "work",
    nodes: {
      work: async (s, run) => {
        const paid = Math.random() * s.amount;
        run.interrupt(JSON.stringify({ paid }));
        return { paid };
      },
    },
    edges: { work: END },
  });
