// expect: ok
// The rule asks about a property.
import { END, goto, state, value } from "graphc";

type Shop = { quote(): Promise<number>; quotes(): number[]; offer(): { total: number }; maybe(): number | null };

export default state({ price: value(0), order: value({ total: 0 }) })
  .context<Shop>()
  .graph({
    input: ["price"],
    start: "add",
    nodes: {
      add: async (_s, { context }) => {
        const total = await context.quote();
        return goto(total <= 100 ? "pay" : "ask", { order: { total } });
      },
      ask: (_s, run) => goto(run.interrupt<boolean>("Pay?") ? "pay" : END),
      pay: () => {},
    },
    edges: { pay: END },
    rules: { pay: { after: "ask", unless: (s) => s.order.total <= 100 } },
  });
