// expect: state-mutation
import { END, state, value } from "graphc";

const S = state({ plan: value({ steps: ["a"] }) });

export default S.graph({
  start: "work",
  nodes: {
    work: (s) => {
      const plan = { ...s.plan };
      plan.steps.push("b");
      return { plan };
    },
  },
  edges: { work: END },
});
