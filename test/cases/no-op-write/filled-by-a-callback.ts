// expect: ok
import { append, END, state } from "graphc";

const S = state({ log: append<string>() }).context<{ list: () => string[] }>();

export default S.graph({
  start: "work",
  nodes: {
    work: (_s, run) => {
      const log: string[] = [];
      run.context.list().forEach((line) => log.push(line));
      return { log };
    },
  },
  edges: { work: END },
});
