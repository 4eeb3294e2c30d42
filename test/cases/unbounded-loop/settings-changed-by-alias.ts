// expect: unbounded-loop
import { END, state, sum } from "graphc";

const S = state({ n: sum() });

const settings = { max: 3 };
function configure(target: { max: number }) {
  target.max = Number(process.env.MAX);
}
configure(settings);

export default S.graph({
  start: "work",
  nodes: { work: () => ({ n: 1 }) },
  edges: { work: (s) => (s.n >= settings.max ? END : "work") },
});
