// expect: ok
import { END, state, sum } from "graphc";

const S = state({ n: sum() }).context<{ ok: () => boolean }>();

export default S.graph({
  start: async (_s, run) => {
    const all: ("a" | "b")[] = ["a"];
    const lists = new Map([["all", all]]);
    if (run.context.ok()) lists.get("all")?.push("b");
    return all;
  },
  nodes: { a: () => {}, b: () => {} },
  edges: { a: END, b: END },
});
