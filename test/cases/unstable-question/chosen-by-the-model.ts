// expect: unstable-question warning
import { END, state, value } from "graphc";

export default state({ amount: value(0), paid: value(0) })
  .context<{ propose: () => Promise<{ amount: number }>; pay: (amount: number, ok?: boolean) => Promise<void> }>()
  .graph({
    input: [],
    start: "work",
    nodes: {
      work: async (s, run) => {
        const offer = await run.context.propose();
        let paid = s.amount;
        if (offer.amount > 100) paid = 100;
        run.interrupt({ paid });
        return { paid };
      },
    },
    edges: { work: END },
  });
