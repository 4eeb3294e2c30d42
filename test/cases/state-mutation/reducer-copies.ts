// expect: ok
import { END, reducer, state } from "graphc";

const S = state({
  tags: reducer((all: string[], tag: string) => {
    const next = all.slice();
    next.push(tag);
    return next.sort();
  }, []),
});

export default S.graph({
  start: "work",
  nodes: { work: () => ({ tags: "a" }) },
  edges: { work: END },
});
