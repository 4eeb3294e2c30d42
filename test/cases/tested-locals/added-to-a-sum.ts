// expect: broken-rule
// The field holds more than what is written.
import { END, goto, state, sum, value } from "graphc";

type Shop = { quote(): Promise<number>; quotes(): number[]; offer(): { total: number }; maybe(): number | null };

export default state({ price: value(0), total: sum() })
  .context<Shop>()
  .graph({
    input: ["price"],
    start: "add",
    nodes: {
      add: async (_s, { context }) => {
        const total = await context.quote();
        return goto(total <= 100 ? "pay" : "ask", { total });
      },
      ask: (_s, run) => goto(run.interrupt<boolean>("Pay?") ? "pay" : END),
      pay: () => {},
    },
    edges: { pay: END },
    rules: { pay: { after: "ask", unless: (s) => s.total <= 100 } },
  });
