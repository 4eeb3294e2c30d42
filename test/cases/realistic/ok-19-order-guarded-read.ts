// expect: ok
// bounds: steps=3
// `order` is read only under the same test as the route that wrote it.
import { END, state, value } from "graphc";

const S = state({
  message: value<string>(),
  intent: value<"order" | "other">(),
  order: value<{ eta: string }>(),
  reply: value(""),
}).context<{
  classify: (m: string) => Promise<"order" | "other">;
  findOrder: (m: string) => Promise<{ eta: string }>;
}>();

export default S.graph({
  input: ["message"],
  output: ["reply"],
  start: "classify",
  nodes: {
    classify: async (s, { context }) => ({ intent: await context.classify(s.message) }),
    lookup: async (s, { context }) => ({ order: await context.findOrder(s.message) }),
    respond: (s) => {
      if (s.intent === "order") return { reply: `It arrives on ${s.order.eta}.` };
      return { reply: "How else can I help?" };
    },
  },
  edges: {
    classify: (s) => (s.intent === "order" ? "lookup" : "respond"),
    lookup: "respond",
    respond: END,
  },
});
