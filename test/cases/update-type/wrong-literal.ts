// expect: update-type
import { END, state, value } from "graphc";

const S = state({ mood: value<"good" | "bad">("good") });

export default S.graph({
  start: "work",
  nodes: { work: () => ({ mood: "fine" }) },
  edges: { work: END },
});
