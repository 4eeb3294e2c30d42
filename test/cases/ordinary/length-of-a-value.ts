// expect: ok
// bounds: steps=3
import { END, state, value } from "graphc";

const S = state({ turns: value<string[]>([]) });
export default S.graph({
  input: [],
  start: "a",
  nodes: { a: (s) => ({ turns: [...s.turns, "x"] }) },
  edges: { a: (s) => (s.turns.length >= 3 ? END : "a") },
});
