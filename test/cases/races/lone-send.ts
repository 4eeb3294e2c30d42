// expect: ok
// bounds: steps=1 work=1
// A lone send is one task.
import { END, send, state, value } from "graphc";

const S = state({ best: value("") });

export default S.graph({
  start: () => send("work", "a"),
  nodes: { work: { each: (item: string) => ({ best: item }), limit: 10 } },
  edges: { work: END },
});
