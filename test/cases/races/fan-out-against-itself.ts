// expect: write-conflict warning
// It hangs on how long the list is.
import { END, send, state, value } from "graphc";

const S = state({ best: value(""), items: value<string[]>([]) });

export default S.graph({
  start: (s) => s.items.map((item) => send("work", item)),
  nodes: { work: { each: (item: string) => ({ best: item }), limit: 10 } },
  edges: { work: END },
});
