// expect: read-before-write warning
// One way to the end skips the writer.
import { append, END, state, value } from "graphc";

const S = state({ draft: value<string>(), log: append<string>() }).context<{ decide: () => boolean }>();

export default S.graph({
  output: ["draft"],
  start: (_, run) => (run.context.decide() ? "write" : END),
  nodes: { write: () => ({ draft: "text" }) },
  edges: { write: END },
});
