import { END, state, value } from "graphc";

export default state({ size: value<number>(), total: value(0) }).graph({
  input: ["size"],
  start: "send",
  nodes: {
    send: async (s, run) => {
      let total = 0;
      for (let n = 0; n < s.size; n++) total += await run.once(`letter ${n}`, () => 1);
      return { total };
    },
  },
  edges: { send: END },
});
