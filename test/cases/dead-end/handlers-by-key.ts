// expect: ok
import { END, goto, state, sum } from "graphc";

const S = state({ n: sum() }).context<{ pick: () => "a" | "b" }>();

const HANDLERS = { a: () => goto(END), b: () => goto("b") };

export default S.graph({
  start: "a",
  nodes: { a: (_s, run) => HANDLERS[run.context.pick()](), b: () => goto(END) },
});
