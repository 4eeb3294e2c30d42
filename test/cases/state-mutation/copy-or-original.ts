// expect: ok
import { END, state, value } from "graphc";

const S = state({ list: value<string[]>([]) });

export default S.graph({
  start: "work",
  nodes: {
    work: (s) => {
      let list = s.list;
      list = [...list];
      list.push("a");
      return { list };
    },
  },
  edges: { work: END },
});
