// expect: ok
// bounds: steps=3 sub=3 sub/inner=24
// Two calls in each of three visits.
import { append, END, state } from "graphc";

const S = state({ log: append<string>() }).context<{ decide: () => boolean }>();

const child = S.graph({
  start: "inner",
  nodes: { inner: { run: () => ({ log: ["done"] }), limit: { max: 4, else: END } } },
  edges: { inner: (_, run) => (run.context.decide() ? "inner" : END) },
});

export default S.graph({
  start: "sub",
  nodes: {
    sub: {
      limit: 3,
      run: async (_, run) => {
        await run.call(child, {});
        await run.call(child, {});
      },
    },
  },
  edges: { sub: (_, run) => (run.context.decide() ? "sub" : END) },
});
