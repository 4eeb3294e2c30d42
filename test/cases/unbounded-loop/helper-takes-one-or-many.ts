// expect: ok
// bounds: steps=3
import { append, END, state } from "graphc";

const S = state({ log: append<string>() });

const say = (lines: string | string[]) => ({ log: Array.isArray(lines) ? lines : [lines] });

export default S.graph({
  start: "work",
  nodes: { work: () => say("hello") },
  edges: { work: (s) => (s.log.length >= 3 ? END : "work") },
});
