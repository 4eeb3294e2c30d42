// expect: state-echo
import { END, reducer, state } from "graphc";

const S = state({ log: reducer((a: string[], b: string[]) => (a ?? []).concat(b), []) });

export default S.graph({
  start: "work",
  nodes: { work: (s) => ({ log: [...s.log, "a"] }) },
  edges: { work: END },
});
