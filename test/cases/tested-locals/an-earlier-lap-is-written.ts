// expect: broken-rule
// The test is of the next quote.
import { END, goto, state, value } from "graphc";

type Shop = { quote(): Promise<number>; quotes(): number[]; offer(): { total: number }; maybe(): number | null };

export default state({ price: value(0), total: value(0) })
  .context<Shop>()
  .graph({
    input: ["price"],
    start: "add",
    nodes: {
      add: async (_s, { context }) => {
        let last = 0;
        for (const total of context.quotes()) {
          if (total <= 100) return goto("pay", { total: last });
          last = total;
        }
        return goto("ask");
      },
      ask: (_s, run) => goto(run.interrupt<boolean>("Pay?") ? "pay" : END),
      pay: () => {},
    },
    edges: { pay: END },
    rules: { pay: { after: "ask", unless: (s) => s.total <= 100 } },
  });
