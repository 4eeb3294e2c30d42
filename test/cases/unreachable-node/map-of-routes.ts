// expect: ok
import { END, state, sum } from "graphc";

const S = state({ n: sum() }).context<{ ask: () => Promise<string> }>();

const NEXT = new Map<string, "a" | "b">([["x", "a"]]);

export default S.graph({
  start: async (_s, run) => NEXT.get(await run.context.ask()) ?? "b",
  nodes: { a: () => {}, b: () => {} },
  edges: { a: END, b: END },
});
