// expect: state-mutation
// The groups hold the state's own items.
import { END, state, value } from "graphc";

const S = state({ docs: value<{ n: number; k: string; tags: string[] }[]>([]) });

export default S.graph({
  input: [],
  start: "work",
  nodes: {
    work: async (s) => {
      const g = new Map<string, typeof s.docs>();
      for (const d of s.docs) {
        if (!g.has(d.k)) g.set(d.k, []);
        g.get(d.k)!.push(d);
      }
      for (const l of g.values()) l[0]!.n++;
    },
  },
  edges: { work: END },
});
