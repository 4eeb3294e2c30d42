// expect: ok
// bounds: steps=3 draft=1 ask=2
// A resumed call replays `ask`, goes round, and pauses there again.
import { append, END, state } from "graphc";

const S = state({ log: append<string>() }).context<{ decide: () => boolean }>();

export default S.graph({
  start: "draft",
  nodes: { draft: () => ({ log: ["done"] }), ask: (_, run) => ({ log: [run.interrupt<string>("Go on?")] }) },
  edges: { draft: "ask", ask: (_, run) => (run.context.decide() ? "draft" : END) },
});
