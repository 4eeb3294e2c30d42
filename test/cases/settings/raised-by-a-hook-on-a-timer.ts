// expect: unbounded-loop
// A timer raises the ceiling while the graph runs.
import { END, state, sum } from "graphc";
const cfg = { a: { max: 3 } };
type Hook = (c: { max: number }) => void;
const hooks: Hook[] = [
  (c) => {
    c.max++;
  },
];
setInterval(() => {
  for (const h of hooks) h(cfg.a);
}, 1);
const S = state({ n: sum() }).context<{ ask: (q: string) => Promise<string> }>();

export default S.graph({
  input: [],
  start: "work",
  nodes: {
    work: async (_, run) => {
      await run.context.ask("");
      return { n: 1 };
    },
  },
  edges: { work: (s) => (s.n < cfg.a.max ? "work" : END) },
});
