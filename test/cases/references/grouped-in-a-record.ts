// expect: state-mutation
// The groups hold the state's own items.
import { END, state, value } from "graphc";

const S = state({ docs: value<{ n: number; tags: string[] }[]>([]) });

export default S.graph({
  input: [],
  start: "work",
  nodes: {
    work: async (s) => {
      const g: Record<string, { n: number }[]> = {};
      for (const d of s.docs) (g[d.tags[0]!] ??= []).push(d);
      g.a![0]!.n++;
    },
  },
  edges: { work: END },
});
