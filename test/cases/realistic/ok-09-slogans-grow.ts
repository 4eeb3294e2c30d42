// expect: ok
// bounds: steps=6 brainstorm=5
// Each lap appends exactly one slogan, and the loop stops at five.
import { append, END, state, value } from "graphc";

const S = state({
  product: value<string>(),
  slogans: append<{ text: string; score: number }>(),
  best: value(""),
}).context<{
  invent: (product: string) => Promise<{ text: string; score: number }>;
}>();

export default S.graph({
  input: ["product"],
  start: "brainstorm",
  nodes: {
    brainstorm: async (s, { context }) => ({ slogans: [await context.invent(s.product)] }),
    pick: (s) => {
      const ranked = [...s.slogans].sort((a, b) => b.score - a.score);
      return { best: ranked[0].text };
    },
  },
  edges: { brainstorm: (s) => (s.slogans.length < 5 ? "brainstorm" : "pick"), pick: END },
});
