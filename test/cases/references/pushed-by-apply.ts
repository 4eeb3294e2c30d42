// expect: state-mutation
// The state's list is changed in place.
import { END, state, value } from "graphc";

const S = state({ docs: value<{ n: number; tags: string[] }[]>([]) });

export default S.graph({
  input: [],
  start: "work",
  nodes: {
    work: async (s) => {
      s.docs.push.apply(s.docs, [{ n: 1, tags: [] }]);
    },
  },
  edges: { work: END },
});
