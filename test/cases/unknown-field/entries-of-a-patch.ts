// expect: ok
import { END, state, sum, value } from "graphc";

const S = state({ text: value(""), n: sum() });

export default S.graph({
  start: "work",
  nodes: {
    work: () =>
      Object.fromEntries(Object.entries({ text: "a", n: undefined }).filter(([, given]) => given !== undefined)),
  },
  edges: { work: END },
});
