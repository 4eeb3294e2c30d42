// expect: ok
import { END, state, value } from "graphc";

const S = state({ votes: value<Record<string, number>>({}) });

export default S.graph({
  start: "work",
  nodes: {
    work: (s) => {
      const pairs = Object.entries(s.votes).sort((a, b) => a[1] - b[1]);
      for (const pair of pairs) pair[1] = 0;
      return { votes: Object.fromEntries(pairs) };
    },
  },
  edges: { work: END },
});
