// expect: ok
// bounds: steps=3
import { END, state, sum, value, type UpdateOf } from "graphc";

const S = state({ n: sum(), text: value("") });

type Work = () => UpdateOf<typeof S>;
const both =
  (...all: Work[]): Work =>
  () =>
    all.reduce((update, work) => ({ ...update, ...work() }), {});

export default S.graph({
  start: "work",
  nodes: {
    work: both(
      () => ({ text: "a" }),
      () => ({ n: 1 }),
    ),
  },
  edges: { work: (s) => (s.n >= 3 ? END : "work") },
});
