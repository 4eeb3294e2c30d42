// expect: unused-migration warning
// says: goes on there, and not at "review"
import { END, state } from "graphc";

export default state({}).graph({
  migrate: { nodes: { check: "review" } },
  start: "check",
  nodes: { check: () => {}, review: (_s, run) => void run.interrupt("Ship it?") },
  edges: { check: "review", review: END },
});
