// expect: ok
import { END, goto, state, sum } from "graphc";

const S = state({ n: sum() }).context<{ ok: () => boolean }>();

export default S.graph({
  start: "a",
  nodes: { a: (_s, run) => (run.context.ok() ? goto("b") : Promise.reject(new Error("no"))), b: () => goto(END) },
});
