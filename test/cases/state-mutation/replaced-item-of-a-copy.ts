// expect: ok
import { END, state, value } from "graphc";

const S = state({ items: value<{ done: boolean }[]>([]) });

export default S.graph({
  start: "work",
  nodes: {
    work: (s) => {
      const items = s.items.slice();
      items[0] = { ...items[0]! };
      items[0].done = true;
      return { items };
    },
  },
  edges: { work: END },
});
