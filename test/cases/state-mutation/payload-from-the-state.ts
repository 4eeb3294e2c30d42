// expect: state-mutation
import { END, send, state, value } from "graphc";

const S = state({ docs: value<{ s: number }[]>([]) });
export default S.graph({
  start: (s) => s.docs.map((d) => send("w", d)),
  nodes: {
    w: {
      limit: 9,
      each: (d: { s: number }) => {
        d.s = 1;
      },
    },
  },
  edges: { w: END },
});
