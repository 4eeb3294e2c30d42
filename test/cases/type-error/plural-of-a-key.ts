// expect: type-error
// says: did you mean "retry"?
import { END, state, value } from "graphc";

export default state({ done: value(false) }).graph({
  start: "work",
  nodes: { work: { run: () => ({ done: true }), retries: { attempts: 3 } } },
  edges: { work: END },
});
