// expect: ok
import { END, state, value } from "graphc";
import { z } from "zod";

const Order = z.object({ to: z.string(), note: z.string().trim() });

const S = state({ to: value("") });
const checkout = S.graph({
  inputSchema: z.object({ to: Order.shape.to }),
  start: "pay",
  nodes: { pay: () => {} },
  edges: { pay: END },
});

export default S.graph({
  start: "approve",
  nodes: { approve: (s, run) => void run.interrupt(s.to), checkout: { graph: checkout } },
  edges: { approve: "checkout", checkout: END },
  rules: { "checkout/pay": { after: "approve", unchanged: ["to"] } },
});
