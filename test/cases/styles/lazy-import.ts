// expect: ok
// bounds: steps=2
import { END } from "graphc";
import { S } from "./parts/state.js";

export default S.graph({
  start: "review",
  nodes: {
    review: async (s) => {
      const { review } = await import("./parts/steps.js");
      return review(s);
    },
  },
  edges: { review: (s) => (s.rounds < 2 ? "review" : END) },
});
