// expect: ok
// bounds: steps=3
import { END, state, sum } from "graphc";

const S = state({ n: sum() });

function make(max: number) {
  let calls = 0;
  return {
    work: () => {
      calls++;
      console.log(calls);
      return { n: 1 };
    },
    next: (s: { n: number }) => (s.n < max ? ("work" as const) : END),
  };
}
const { work, next } = make(3);

export default S.graph({
  start: "work",
  nodes: { work: work },
  edges: { work: next },
});
