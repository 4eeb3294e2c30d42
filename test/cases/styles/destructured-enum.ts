// expect: ok
// bounds: steps=2
import { END } from "graphc";
import { S, Step, steps } from "./parts/index.js";

const { Draft, Review } = Step;
export default S.graph({
  start: Draft,
  nodes: { [Draft]: steps.draft, [Review]: steps.review },
  edges: { [Draft]: Review, [Review]: END },
});
