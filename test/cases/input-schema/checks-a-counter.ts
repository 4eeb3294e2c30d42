// expect: ok
// bounds: step=3
import { END, state, value } from "graphc";
import { z } from "zod";

const step = state({ n: value(0) }).graph({
  inputSchema: z.object({ n: z.number().int().min(0) }),
  start: "add",
  nodes: { add: (s) => ({ n: s.n + 1 }) },
  edges: { add: END },
});

export default state({ n: value(0) }).graph({
  input: [],
  start: "step",
  nodes: { step: { graph: step } },
  edges: { step: (s) => (s.n < 3 ? "step" : END) },
});
