// expect: ok
import { append, END, state, value } from "graphc";

const S = state({ scores: append<number>(), best: value(0) });

export default S.graph({
  start: "work",
  nodes: { work: (s) => ({ best: s.scores.reduce((a, b) => Math.max(a, b), 0) }) },
  edges: { work: END },
});
