// expect: dropped-route warning
// says: alone or in a list
import { END, send, state } from "graphc";

export default state({}).graph({
  start: "plan",
  nodes: { plan: () => {}, work: { each: (_item: string) => {} } },
  edges: {
    plan: () => {
      ["a", "b"].forEach((item) => send("work", item));
      return [send("work", "last")];
    },
    work: END,
  },
});
