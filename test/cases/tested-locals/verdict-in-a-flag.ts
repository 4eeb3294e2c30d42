// expect: ok
// The flag and the total are written together.
import { END, goto, state, value } from "graphc";

type Shop = { quote(): Promise<number>; quotes(): number[]; offer(): { total: number }; maybe(): number | null };

export default state({ price: value(0), total: value(0), isSmall: value(false) })
  .context<Shop>()
  .graph({
    input: ["price"],
    start: "add",
    nodes: {
      add: async (_s, { context }) => {
        const total = await context.quote();
        return { total, isSmall: total <= 100 };
      },
      ask: (_s, run) => goto(run.interrupt<boolean>("Pay?") ? "pay" : END),
      pay: () => {},
    },
    edges: { add: (s) => (s.isSmall ? "pay" : "ask"), pay: END },
    rules: { pay: { after: "ask", unless: (s) => s.total <= 100 } },
  });
