// expect: read-before-write warning
// A join does not wait for a branch that was not taken.
import { append, END, state, value } from "graphc";

const S = state({ draft: value<string>(), log: append<string>() }).context<{ decide: () => boolean }>();

export default S.graph({
  start: ["a", "b"],
  nodes: {
    a: () => {},
    b: () => {},
    write: () => ({ draft: "text" }),
    read: { join: true, run: (s) => ({ log: [s.draft] }) },
  },
  edges: { a: "read", b: (_, run) => (run.context.decide() ? "write" : END), write: "read", read: END },
});
