// expect: ok
// bounds: steps=4
import { END, goto, state, value } from "graphc";

const S = state({ n: value(0) });

function again<const T extends string>(s: { n: number }, to: T) {
  return s.n < 3 ? goto(to, { n: s.n + 1 }) : goto(END);
}

export default S.graph({
  start: "work",
  nodes: { work: (s) => again(s, "work") },
});
