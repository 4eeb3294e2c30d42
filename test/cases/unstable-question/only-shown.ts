// expect: ok
import { END, state, value } from "graphc";

export default state({ amount: value(0), paid: value(0) })
  .context<{ propose: () => Promise<{ amount: number }>; pay: (amount: number, ok?: boolean) => Promise<void> }>()
  .graph({
    input: [],
    start: "work",
    nodes: {
      work: async (s, run) => {
        const draft = { at: Date.now(), hint: await run.context.propose(), amount: s.amount };
        if (run.interrupt(draft)) await run.context.pay(draft.amount);
        console.debug(draft.at);
      },
    },
    edges: { work: END },
  });
