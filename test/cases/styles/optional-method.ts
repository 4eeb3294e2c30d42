// expect: ok
import { END, state, value } from "graphc";

const S = state({ text: value("") });

declare const hooks: { name?: () => string };

export default S.graph({
  start: "work",
  nodes: { work: () => ({ text: hooks.name?.() ?? "none" }) },
  edges: { work: END },
});
