// expect: ok
// bounds: steps=4
import { END, goto, state, sum } from "graphc";

const S = state({ n: sum() });

export default S.graph({
  start: "work",
  nodes: { work: (s) => (s.n >= 3 ? goto(END) : goto("work", { n: 1 })) },
});
