// Counts the words of each document in parallel, and then ranks the totals.
import { append, END, send, state, value } from "graphc";

export interface Document {
  title: string;
  text: string;
}

const Corpus = state({
  documents: value<Document[]>(),
  counts: append<{ title: string; words: Map<string, number> }>(),
  commonest: value<{ word: string; count: number }[]>(),
});

function tally(words: Iterable<[string, number]>): Map<string, number> {
  const totals = new Map<string, number>();
  for (const [word, count] of words) totals.set(word, (totals.get(word) ?? 0) + count);
  return totals;
}

export default Corpus.graph({
  input: ["documents"],
  output: ["commonest"],
  start: (s) => s.documents.map((document) => send("count", document)),
  nodes: {
    count: {
      limit: 1000,
      each: ({ title, text }: Document) => {
        const words = text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
        return { counts: [{ title, words: tally(words.map((word) => [word, 1])) }] };
      },
    },
    rank: (s) => {
      const totals = [...tally(s.counts.flatMap(({ words }) => [...words]))];
      totals.sort((a, b) => b[1] - a[1]);
      return { commonest: totals.slice(0, 3).map(([word, count]) => ({ word, count })) };
    },
  },
  edges: {
    count: "rank",
    rank: END,
  },
});
