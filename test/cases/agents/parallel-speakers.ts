// expect: ok
import { END } from "graphc";
import { ask, S } from "./shared.js";

export default S.graph({
  start: ["a", "b"],
  nodes: { a: ask, b: (s) => ({ messages: [...s.messages, "hi"] }) },
  edges: { a: END, b: END },
});
