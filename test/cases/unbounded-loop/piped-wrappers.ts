// expect: ok
// bounds: steps=3
import { END, state, sum, type UpdateOf } from "graphc";

const S = state({ n: sum() });

type Work = () => UpdateOf<typeof S>;
const count: Work = () => ({ n: 1 });
const logged =
  (work: Work): Work =>
  () => {
    console.log("start");
    return work();
  };

export default S.graph({
  start: "work",
  nodes: { work: [logged, logged].reduce((work, wrap) => wrap(work), count) },
  edges: { work: (s) => (s.n >= 3 ? END : "work") },
});
