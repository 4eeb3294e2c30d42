// expect: ok
import { END, state, sum, value, type UpdateOf } from "graphc";

const S = state({ text: value(""), n: sum() });

export default S.graph({
  start: "work",
  nodes: { work: () => [{ n: 1 }, { text: "a" }].reduce<UpdateOf<typeof S>>((all, part) => ({ ...all, ...part }), {}) },
  edges: { work: END },
});
