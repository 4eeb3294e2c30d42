// expect: ok
// bounds: steps=4
import { S, Step, steps } from "./parts/index.js";

export default S.graph({
  start: Step.Draft,
  nodes: { [Step.Draft]: steps.draft, [Step.Review]: steps.review },
  edges: { [Step.Draft]: Step.Review, [Step.Review]: steps.next },
});
