// expect: ok
// bounds: steps=6 write=3 critique=3
// Every draft adds one to `revisions`, and the critic's router stops at three.
import { END, state, sum, value } from "graphc";

const MAX_REVISIONS = 3;
const S = state({
  topic: value<string>(),
  essay: value(""),
  notes: value(""),
  revisions: sum(),
}).context<{
  llm: (prompt: string) => Promise<string>;
}>();

export default S.graph({
  input: ["topic"],
  start: "write",
  nodes: {
    write: async ({ topic, notes }, { context: { llm } }) => ({
      essay: await llm(`${topic}\n${notes}`),
      revisions: 1,
    }),
    critique: async ({ essay }, { context: { llm } }) => ({
      notes: await llm(`Critique: ${essay}`),
    }),
  },
  edges: {
    write: "critique",
    critique: ({ notes, revisions }) => (notes.includes("LGTM") || revisions >= MAX_REVISIONS ? END : "write"),
  },
});
