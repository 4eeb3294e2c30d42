// expect: update-type
import { END, state, sum, type UpdateOf } from "graphc";

const S = state({ n: sum() });

async function work(): Promise<UpdateOf<typeof S>> {
  return { n: "1" };
}

export default S.graph({
  start: "work",
  nodes: { work: work },
  edges: { work: END },
});
