// expect: ok
import { END, state, value } from "graphc";

const S = state({ items: value<{ done: boolean }[]>([]) });

export default S.graph({
  start: "work",
  nodes: {
    work: (s) => {
      const items = structuredClone(s.items);
      for (const item of items) item.done = true;
      return { items };
    },
  },
  edges: { work: END },
});
