// expect: ok
// bounds: steps=3
import { END, goto, state } from "graphc";

export default state({}).graph({
  start: "a",
  nodes: { a: (_s, { visit }) => goto(visit >= 3 ? END : "a") },
});
