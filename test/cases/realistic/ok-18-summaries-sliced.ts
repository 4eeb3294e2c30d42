// expect: ok
// bounds: combine=1
// There is no loop, and the fan-out is sliced to eight pages.
import { append, END, overwrite, send, state, value } from "graphc";

const S = state({
  query: value<string>(),
  urls: value<string[]>([]),
  summaries: append<string>(),
  digest: value(""),
}).context<{
  search: (q: string) => Promise<string[]>;
  llm: (prompt: string) => Promise<string>;
}>();

export default S.graph({
  input: ["query"],
  start: "search",
  nodes: {
    search: async (s, { context }) => ({
      urls: await context.search(s.query),
      summaries: overwrite([]),
    }),
    summarize: {
      each: async (p: { url: string }, { context }) => ({ summaries: [await context.llm(p.url)] }),
    },
    combine: async (s, { context }) => ({ digest: await context.llm(s.summaries.join("\n")) }),
  },
  edges: {
    search: (s) => s.urls.slice(0, 8).map((url) => send("summarize", { url })),
    summarize: "combine",
    combine: END,
  },
});
