// expect: ok
// bounds: steps=3
import { END, state, value, type StateOf } from "graphc";

const S = state({ n: value(0), text: value("") });

type State = StateOf<typeof S>;
const next = (s: State): Partial<State> => ({ n: s.n + 1 });
function decide(s: Readonly<State>): "work" | typeof END {
  const { n: tries } = s;
  const spent = tries >= 3;
  return spent ? END : "work";
}

export default S.graph({
  start: "work",
  nodes: { work: (s) => next(s) },
  edges: { work: (s) => decide(s) },
});
