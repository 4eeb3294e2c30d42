// expect: ok
import { append, END, overwrite, state } from "graphc";

const S = state({ log: append<string>() });

export default S.graph({
  start: "work",
  nodes: {
    work: (s) => {
      const log = structuredClone(s.log);
      log.push("a");
      return { log: overwrite(log) };
    },
  },
  edges: { work: END },
});
