// expect: unbounded-loop
import { END, state, sum } from "graphc";

const S = state({ n: sum() });

export default S.graph({
  start: "work",
  nodes: {
    work: () => {
      let n = 1;
      function* clear() {
        n = 0;
        yield n;
      }
      console.log([...clear()]);
      return { n };
    },
  },
  edges: { work: (s) => (s.n >= 3 ? END : "work") },
});
