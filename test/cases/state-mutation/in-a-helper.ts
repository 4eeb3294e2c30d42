// expect: state-mutation
import { END, state, value } from "graphc";

const S = state({ items: value<{ done: boolean }[]>([]) });

function finish(item: { done: boolean }) {
  item.done = true;
}

export default S.graph({
  start: "work",
  nodes: {
    work: (s) => {
      s.items.forEach(finish);
    },
  },
  edges: { work: END },
});
