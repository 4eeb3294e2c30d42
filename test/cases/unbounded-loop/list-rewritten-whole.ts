// expect: ok
// bounds: steps=3
import { append, END, overwrite, state } from "graphc";

const S = state({ log: append<string>() });

export default S.graph({
  start: "work",
  nodes: { work: (s) => ({ log: overwrite([...s.log, "a"]) }) },
  edges: { work: (s) => (s.log.length >= 3 ? END : "work") },
});
