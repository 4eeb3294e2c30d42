// expect: ok
import { END, state, value } from "graphc";

const S = state({ items: value<{ tags: string[] }[]>([]) });

export default S.graph({
  start: "work",
  nodes: {
    work: (s) => {
      const tags = s.items.flatMap((item) => item.tags).sort();
      tags.pop();
    },
  },
  edges: { work: END },
});
