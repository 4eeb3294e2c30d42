// expect: ok
import { END, send, state } from "graphc";

export default state({}).graph({
  start: "plan",
  nodes: { plan: () => {}, work: { each: (_item: string) => {} } },
  edges: {
    plan: () => {
      return ["a", "b"].map((item) => send("work", item));
    },
    work: END,
  },
});
