// expect: unbounded-loop
// says: every path
import { END, state, value } from "graphc";

const S = state({ answer: value("") }).context<{ list: () => string[] }>();

export default S.graph({
  start: "work",
  nodes: {
    work: (_s, run) => ({
      answer: run.context
        .list()
        .map((item) => run.interrupt<string>(item))
        .join(),
    }),
  },
  edges: { work: (s) => (s.answer === "bye" ? END : "work") },
});
