// expect: ok
import { END, state, value } from "graphc";

const S = state({ text: value(""), draft: value<string | undefined>() });

export default S.graph({
  start: "work",
  nodes: { work: (s) => ({ text: s.draft ?? "none" }) },
  edges: { work: END },
});
