// expect: ok
// So is a multiple of a field.
import { END, goto, state, value } from "graphc";

type Shop = { quote(): Promise<number>; quotes(): number[]; offer(): { total: number }; maybe(): number | null };

export default state({ price: value(0), total: value(0) })
  .context<Shop>()
  .graph({
    input: ["price"],
    start: "add",
    nodes: {
      add: async (s) => {
        const total = s.price * 1.2;
        return goto(total <= 100 ? "pay" : "ask", { total });
      },
      ask: (_s, run) => goto(run.interrupt<boolean>("Pay?") ? "pay" : END),
      pay: () => {},
    },
    edges: { pay: END },
    rules: { pay: { after: "ask", unless: (s) => s.total <= 100 } },
  });
