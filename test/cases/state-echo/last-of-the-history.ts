// expect: ok
import { append, END, state } from "graphc";

const S = state({ log: append<string>() }).context<{ ask: () => Promise<string> }>();

export default S.graph({
  start: "work",
  nodes: {
    work: async (s, run) => {
      const history = [...s.log, await run.context.ask()];
      return { log: history.slice(-1) };
    },
  },
  edges: { work: END },
});
