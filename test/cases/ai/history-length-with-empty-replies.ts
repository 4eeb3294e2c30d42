// expect: unbounded-loop
import { END } from "graphc";
import { ask, S } from "./shared.js";

// The SDK makes no message of an empty reply.
export default S.graph({
  start: "talk",
  nodes: { talk: ask },
  edges: { talk: (s) => (s.messages.length < 6 ? "talk" : END) },
});
