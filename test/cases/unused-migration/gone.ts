// expect: ok
import { END, state } from "graphc";

export default state({}).graph({
  migrate: { nodes: { check: "review" } },
  start: "screen",
  nodes: { screen: () => {}, review: (_s, run) => void run.interrupt("Ship it?") },
  edges: { screen: "review", review: END },
});
