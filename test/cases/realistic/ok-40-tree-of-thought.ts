// expect: ok
// bounds: prune=3
// Each lap fans out to at most three thoughts and raises the depth, which stops at three.
import { append, END, overwrite, send, state, value } from "graphc";

type Thought = { text: string; score: number };
const S = state({
  problem: value<string>(),
  beam: value<Thought[]>([]),
  candidates: append<Thought>(),
  depth: value(0),
}).context<{
  expand: (text: string) => Promise<Thought[]>;
}>();
const fanOut = (beam: readonly Thought[]) => beam.slice(0, 3).map((t) => send("expand", { text: t.text }));

export default S.graph({
  input: ["problem"],
  start: "seed",
  nodes: {
    seed: (s) => ({ beam: [{ text: s.problem, score: 0 }], depth: 0 }),
    expand: {
      each: async ({ text }: { text: string }, run) => ({
        candidates: await run.context.expand(text),
      }),
    },
    prune: (s) => ({
      beam: s.candidates.toSorted((a, b) => b.score - a.score),
      candidates: overwrite([]),
      depth: s.depth + 1,
    }),
  },
  edges: {
    seed: (s) => fanOut(s.beam),
    expand: "prune",
    prune: (s) => (s.depth >= 3 ? END : fanOut(s.beam)),
  },
});
