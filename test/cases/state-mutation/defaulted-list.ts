// expect: state-mutation
import { END, state, value } from "graphc";

const S = state({ list: value<string[] | undefined>() });

export default S.graph({
  start: "work",
  nodes: {
    work: (s) => {
      const list = s.list ?? [];
      list.push("a");
      return { list };
    },
  },
  edges: { work: END },
});
