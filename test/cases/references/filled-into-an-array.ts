// expect: state-mutation
// The array holds the state's own item.
import { END, state, value } from "graphc";

const S = state({ docs: value<{ n: number; tags: string[] }[]>([]) });

export default S.graph({
  input: [],
  start: "work",
  nodes: {
    work: async (s) => {
      Array<{ n: number }>(2).fill(s.docs[0]!)[1]!.n++;
    },
  },
  edges: { work: END },
});
