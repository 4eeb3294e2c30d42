// expect: unbounded-loop
// A repeated slogan is filtered out, so the list may never reach five.
import { append, END, state, value } from "graphc";

const S = state({ product: value<string>(), slogans: append<string>(), best: value("") }).context<{
  invent: (product: string) => Promise<string>;
}>();

export default S.graph({
  input: ["product"],
  start: "brainstorm",
  nodes: {
    brainstorm: async (s, { context }) => {
      const idea = await context.invent(s.product);
      return { slogans: [idea].filter((x) => !s.slogans.includes(x)) };
    },
    pick: (s) => ({ best: s.slogans.toSorted((a, b) => a.length - b.length)[0] }),
  },
  edges: { brainstorm: (s) => (s.slogans.length < 5 ? "brainstorm" : "pick"), pick: END },
});
