// expect: unbounded-loop
// The reducer keeps the last six turns, so the history never reaches eight.
import { END, reducer, state, value } from "graphc";

const WINDOW = 6;
const S = state({
  subject: value<string>(),
  history: reducer((old: string[], added: string[]) => [...old, ...added].slice(-WINDOW), [] as string[]),
}).context<{ chat: (p: string) => Promise<string> }>();

export default S.graph({
  input: ["subject"],
  start: "ask",
  nodes: {
    ask: async (s, r) => ({ history: [await r.context.chat(`Ask about ${s.subject}`)] }),
    answer: async (s, r) => ({ history: [await r.context.chat(s.history.join("\n"))] }),
  },
  edges: { ask: "answer", answer: (s) => (s.history.length >= 8 ? END : "ask") },
});
