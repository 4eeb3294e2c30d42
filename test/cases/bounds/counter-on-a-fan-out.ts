// expect: unbounded-loop
// An empty list moves no counter.
import { END, send, state, sum, value } from "graphc";

const S = state({ items: value<string[]>([]), laps: sum() });

export default S.graph({
  start: "plan",
  nodes: { plan: () => {}, work: { each: () => ({ laps: 1 }), limit: 9 } },
  edges: { plan: (s) => s.items.map((item) => send("work", item)), work: (s) => (s.laps < 3 ? "plan" : END) },
});
