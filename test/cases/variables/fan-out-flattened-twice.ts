// expect: ok
// at least: a=4
// The bound covers every send.
import { END, send, state, value } from "graphc";

const S = state({ q: value<string[]>([]) });

export default S.graph({
  input: ["q"],
  start: "plan",
  nodes: { plan: () => ({}), a: { each: (_: string) => ({}) } },
  edges: { plan: (s) => [[s.q.slice(0, 4)]].flat(2).map((x) => send("a", x)), a: END },
});
