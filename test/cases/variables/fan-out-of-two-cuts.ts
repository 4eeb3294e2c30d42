// expect: ok
// bounds: search=4
import { END, send, state, value } from "graphc";

export default state({ queries: value<string[]>([]) }).graph({
  start: (s) => {
    const sends = s.queries.slice(0, 2).map((q) => send("search", q));
    return [...sends, ...sends];
  },
  nodes: { search: { each: (_q: string) => {} } },
  edges: { search: END },
});
