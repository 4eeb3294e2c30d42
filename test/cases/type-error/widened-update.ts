// expect: type-error
// says: wrap it in S.node()
import { END, state, value } from "graphc";

const finish = async () => ({ status: "done" });

export default state({ status: value<"new" | "done">("new") }).graph({
  start: "finish",
  nodes: { finish },
  edges: { finish: END },
});
