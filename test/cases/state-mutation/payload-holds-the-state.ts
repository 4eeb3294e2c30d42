// expect: state-mutation
import { END, send, state, value } from "graphc";

const S = state({ docs: value<{ s: number }[]>([]) });
export default S.graph({
  start: (s) => s.docs.map((d) => send("w", { d, tries: 0 })),
  nodes: {
    w: {
      limit: 9,
      each: (p: { d: { s: number }; tries: number }) => {
        p.d.s = 1;
      },
    },
  },
  edges: { w: END },
});
