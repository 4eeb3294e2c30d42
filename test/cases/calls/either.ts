// expect: ok
// bounds: work/inner=7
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
        await run.call(child, s.tries > 1 ? { left: 7 } : {});
      },
    },
    edges: { work: END },
  });
