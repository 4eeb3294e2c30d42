// expect: unbounded-loop
import { append, END, state } from "graphc";

const S = state({ log: append<string>() });

const LINES = ["a"];
export function clear() {
  LINES.length = 0;
}

export default S.graph({
  start: "work",
  nodes: { work: () => ({ log: LINES }) },
  edges: { work: (s) => (s.log.length >= 3 ? END : "work") },
});
