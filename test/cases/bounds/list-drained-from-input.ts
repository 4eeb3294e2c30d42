// expect: data-bound warning
// With no `input` key, a caller can give a list of any length.
import { append, END, overwrite, state } from "graphc";

const S = state({ queue: append<string>() });

export default S.graph({
  start: "take",
  nodes: { take: (s) => ({ queue: overwrite(s.queue.slice(1)) }) },
  edges: { take: (s) => (s.queue.length > 0 ? "take" : END) },
});
