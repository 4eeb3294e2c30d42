// expect: state-mutation
import { END, reducer, state } from "graphc";

const S = state({
  tags: reducer((all: string[], tag: string) => {
    all.push(tag);
    return all;
  }, []),
});

export default S.graph({
  start: "work",
  nodes: { work: () => ({ tags: "a" }) },
  edges: { work: END },
});
