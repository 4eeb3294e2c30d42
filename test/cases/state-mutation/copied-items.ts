// expect: ok
import { END, state, value } from "graphc";

const S = state({ items: value<{ done: boolean }[]>([]) });

export default S.graph({
  start: "work",
  nodes: {
    work: (s) => {
      const items = s.items.map((item) => ({ ...item }));
      items.forEach((item) => {
        item.done = true;
      });
      return { items };
    },
  },
  edges: { work: END },
});
