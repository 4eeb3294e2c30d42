// expect: ok
import { END, overwrite } from "graphc";
import { S } from "./shared.js";

export default S.graph({
  start: ["clear"],
  nodes: { clear: () => ({ messages: overwrite([]) }) },
  edges: { clear: END },
});
