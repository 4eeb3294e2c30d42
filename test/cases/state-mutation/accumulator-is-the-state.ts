// expect: state-mutation
import { END, state, value } from "graphc";

const S = state({ tags: value<string[]>([]) }).context<{ list: () => string[] }>();

export default S.graph({
  start: "work",
  nodes: {
    work: (s, run) => ({
      tags: run.context.list().reduce((all, tag) => {
        all.push(tag);
        return all;
      }, s.tags),
    }),
  },
  edges: { work: END },
});
