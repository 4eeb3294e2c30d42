// expect: ok
// bounds: steps=3 sub=3 sub/inner=12
// Each entry starts fresh, and is one step of the parent.
import { append, END, state } from "graphc";

const S = state({ log: append<string>() }).context<{ decide: () => boolean }>();

const child = S.graph({
  start: "inner",
  nodes: { inner: { run: () => ({ log: ["done"] }), limit: { max: 4, else: END } } },
  edges: { inner: (_, run) => (run.context.decide() ? "inner" : END) },
});

export default S.graph({
  start: "sub",
  nodes: { sub: { graph: child, limit: 3 } },
  edges: { sub: (_, run) => (run.context.decide() ? "sub" : END) },
});
