// expect: write-conflict error
// There are always two tasks.
import { END, send, state, value } from "graphc";

const S = state({ best: value("") });

export default S.graph({
  start: () => [send("work", "a"), send("work", "b")],
  nodes: { work: { each: (item: string) => ({ best: item }), limit: 10 } },
  edges: { work: END },
});
