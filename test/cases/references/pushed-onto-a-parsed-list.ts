// expect: state-mutation
// The list holds the state's own item.
import { END, state, value } from "graphc";

const S = state({ docs: value<{ n: number; k: string; tags: string[] }[]>([]) });

export default S.graph({
  input: [],
  start: "work",
  nodes: {
    work: async (s) => {
      const l = JSON.parse("[]") as typeof s.docs;
      l.push(s.docs[0]!);
      l[0]!.n++;
    },
  },
  edges: { work: END },
});
