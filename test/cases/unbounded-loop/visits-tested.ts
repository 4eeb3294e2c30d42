// expect: unbounded-loop
// says: `visit >= 3` tests a count of `run`
import { END, goto, state } from "graphc";

export default state({}).graph({
  start: "a",
  nodes: { a: (_s, { visit }) => goto(visit >= 3 ? END : "a") },
});
