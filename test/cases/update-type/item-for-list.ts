// expect: update-type
// says: wrap the item
import { append, END, state } from "graphc";

const S = state({ log: append<string>() }).context<{ ask: () => Promise<string> }>();

export default S.graph({
  start: "work",
  nodes: { work: async (_s, run) => ({ log: await run.context.ask() }) },
  edges: { work: END },
});
