// expect: ok
import { END, state, sum } from "graphc";

const S = state({ n: sum() }).context<{ ok: () => boolean }>();

enum Grade {
  Good,
  Bad,
}

export default S.graph({
  start: {
    route: (_s, run) => (run.context.ok() ? Grade.Good : Grade.Bad),
    to: { [Grade.Good]: "a", [Grade.Bad]: "b" },
  },
  nodes: { a: () => {}, b: () => {} },
  edges: { a: END, b: END },
});
