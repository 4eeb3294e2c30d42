import { setTimeout } from "node:timers/promises";
import { END, state, value } from "graphc";

export default state({ ticks: value(0) }).graph({
  start: "tick",
  nodes: {
    async tick(s, { emit, signal }) {
      for (let tick = 0; tick < s.ticks; tick++) {
        emit("tick ".repeat(200));
        await setTimeout(500, undefined, { signal });
      }
    },
  },
  edges: { tick: END },
});
