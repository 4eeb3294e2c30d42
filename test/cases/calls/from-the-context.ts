// expect: unbounded-loop
// says: handed in
import { END, state, value } from "graphc";

const child = state({ left: value(1) }).graph({
  start: "inner",
  nodes: { inner: (s) => ({ left: s.left - 1 }) },
  edges: { inner: (s) => (s.left > 0 ? "inner" : END) },
});
export default state({ tries: value(4) })
  .context<{ tries: number }>()
  .graph({
    input: [],
    start: "work",
    nodes: {
      work: async (s, run) => {
        await run.call(child, { left: run.context.tries + s.tries });
      },
    },
    edges: { work: END },
  });
