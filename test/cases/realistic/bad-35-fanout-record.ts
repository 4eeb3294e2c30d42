// expect: write-conflict
// Every task of the fan-out writes the last-write-wins `summaries`, so all but one are lost.
import { END, reducer, send, state, value } from "graphc";

type Summaries = Record<string, string>;
const S = state({
  files: value<string[]>(),
  summaries: reducer((old: Summaries, next: Summaries | undefined) => next ?? old, {} as Summaries),
  overview: value(""),
}).context<{ llm: (p: string) => Promise<string> }>();

export default S.graph({
  input: ["files"],
  start: (s) => s.files.slice(0, 10).map((file) => send("summarize", file)),
  nodes: {
    summarize: {
      each: async (file: string, r) => ({ summaries: { [file]: await r.context.llm(file) } }),
    },
    overview: async (s, r) => ({ overview: await r.context.llm(JSON.stringify(s.summaries)) }),
  },
  edges: { summarize: "overview", overview: END },
});
