// expect: ok
// A test in the node takes nothing from the test of the field.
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
        if (total > 1000) console.log("large");
        return { total };
      },
      ask: (_s, run) => goto(run.interrupt<boolean>("Pay?") ? "pay" : END),
      pay: () => {},
    },
    edges: { add: (s) => (s.total > 100 ? "ask" : "pay"), pay: END },
    rules: { pay: { after: "ask", unless: (s) => s.total <= 100 } },
  });
