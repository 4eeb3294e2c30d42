// expect: ok
import { append, END, state } from "graphc";

const S = state({ log: append<string>() }).context<{ ok: () => boolean }>();

export default S.graph({
  start: "work",
  nodes: { work: (_s, run) => ({ log: run.context.ok() ? [] : ["a"] }) },
  edges: { work: END },
});
