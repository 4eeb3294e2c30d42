// expect: ok
// bounds: steps=3
import { append, END, state } from "graphc";

const S = state({ log: append<string>() }).context<{ ask: () => Promise<string> }>();

export default S.graph({
  start: "work",
  nodes: { work: async (_s, run) => ({ log: [await run.context.ask()] }) },
  edges: { work: ({ log: { length } }) => (length < 3 ? "work" : END) },
});
