// expect: ok
import { END, state, sum } from "graphc";

const S = state({ n: sum() }).context<{ ask: () => Promise<string> }>();

export default S.graph({
  start: async (_s, run) => {
    const plan = JSON.parse(await run.context.ask()) as { kind: "x" | "y" };
    switch (plan.kind) {
      case "x":
        return "a";
      case "y":
        return END;
      default:
        return "b";
    }
  },
  nodes: { a: () => {}, b: () => {} },
  edges: { a: END, b: END },
});
