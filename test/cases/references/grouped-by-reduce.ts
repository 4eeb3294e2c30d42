// expect: state-mutation
// The groups hold the state's own items.
import { END, state, value } from "graphc";

const S = state({ docs: value<{ n: number; k: string; tags: string[] }[]>([]) });

export default S.graph({
  input: [],
  start: "work",
  nodes: {
    work: async (s) => {
      const g = s.docs.reduce<Record<string, typeof s.docs>>((a, d) => {
        (a[d.k] ??= []).push(d);
        return a;
      }, {});
      for (const l of Object.values(g)) for (const d of l) d.n++;
    },
  },
  edges: { work: END },
});
