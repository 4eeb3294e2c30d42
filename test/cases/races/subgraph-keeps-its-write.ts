// expect: ok
// The field is not in the output of the child.
import { append, END, state, value } from "graphc";

const S = state({ best: value(""), log: append<string>() });

const child = S.graph({
  output: ["log"],
  start: "first",
  nodes: { first: () => ({ best: "child", log: ["done"] }) },
  edges: { first: END },
});

export default S.graph({
  start: ["a", "b"],
  nodes: { a: { graph: child }, b: () => ({ best: "b" }) },
  edges: { a: END, b: END },
});
