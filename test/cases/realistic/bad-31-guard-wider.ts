// expect: read-before-write
// The order is looked up only for "order", but is read for "refund" too.
import { END, state, value } from "graphc";

type Intent = "order" | "refund" | "other";
const S = state({
  message: value<string>(),
  intent: value<Intent>(),
  order: value<{ id: string }>(),
  reply: value(""),
}).context<{
  classify: (m: string) => Promise<Intent>;
  findOrder: (m: string) => Promise<{ id: string }>;
}>();

export default S.graph({
  input: ["message"],
  output: ["reply"],
  start: "classify",
  nodes: {
    classify: async (s, r) => ({ intent: await r.context.classify(s.message) }),
    lookup: async (s, r) => ({ order: await r.context.findOrder(s.message) }),
    respond: (s) => ({
      reply: s.intent !== "other" ? `About order ${s.order.id}` : "How can I help?",
    }),
  },
  edges: {
    classify: (s) => (s.intent === "order" ? "lookup" : "respond"),
    lookup: "respond",
    respond: END,
  },
});
