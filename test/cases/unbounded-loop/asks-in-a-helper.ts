// expect: ok
import { END, state, value, type RunOf } from "graphc";

const S = state({ answer: value("") });

const ask = ({ interrupt }: RunOf<typeof S>) => interrupt<string>("next?");

export default S.graph({
  start: "work",
  nodes: { work: (_s, run) => ({ answer: ask(run) }) },
  edges: { work: (s) => (s.answer === "bye" ? END : "work") },
});
