// expect: broken-rule
// The check is of another number.
import { END, goto, state, value } from "graphc";

type Shop = { quote(): Promise<number>; quotes(): number[]; offer(): { total: number }; maybe(): number | null };

export default state({ price: value(0), total: value(0) })
  .context<Shop>()
  .graph({
    input: ["price"],
    start: "add",
    nodes: {
      add: async (_s, { context }) => {
        const total = await context.quote();
        const other = await context.quote();
        if (!Number.isFinite(other)) return goto(END);
        return goto(total > 100 ? "ask" : "pay", { total });
      },
      ask: (_s, run) => goto(run.interrupt<boolean>("Pay?") ? "pay" : END),
      pay: () => {},
    },
    edges: { pay: END },
    rules: { pay: { after: "ask", unless: (s) => s.total <= 100 } },
  });
