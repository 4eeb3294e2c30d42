// expect: ok
import { append, END, state } from "graphc";

const S = state({ log: append<string>() }).context<{ ask: () => Promise<string> }>();

export default S.graph({
  start: "work",
  nodes: {
    work: async (s, run) => {
      const history = [...s.log];
      history.push(await run.context.ask());
      return { log: history.slice(s.log.length) };
    },
  },
  edges: { work: END },
});
