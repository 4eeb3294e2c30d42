// expect: runs-twice warning
// bounds: steps=3 meet=2
// A second lap of `retry` arrives after the other branch.
import { append, END, state } from "graphc";

const S = state({ log: append<string>() }).context<{ decide: () => boolean }>();

export default S.graph({
  start: ["retry", "other"],
  nodes: {
    retry: { run: () => ({ log: ["done"] }), limit: 2 },
    other: () => ({ log: ["done"] }),
    meet: () => ({ log: ["done"] }),
  },
  edges: { retry: (_, run) => (run.context.decide() ? "retry" : "meet"), other: "meet", meet: END },
});
