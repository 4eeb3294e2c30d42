// expect: ok
// bounds: steps=3
import { END, state, value } from "graphc";

const S = state({ n: value(0), status: value<"again" | "stop">("again") });

export default S.graph({
  start: "work",
  nodes: {
    work: (s) => {
      const n = s.n + 1;
      return { n, status: n < 3 ? "again" : "stop" };
    },
  },
  edges: { work: { route: (s) => s.status, to: { again: "work", stop: END } } },
});
