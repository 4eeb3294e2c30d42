// expect: write-conflict
// Two parallel searches both write `warning` when both come back empty.
import { append, END, state, value } from "graphc";

const S = state({
  query: value<string>(),
  hits: append<string>(),
  warning: value(""),
  answer: value(""),
}).context<{
  search: (index: string, q: string) => Promise<string[]>;
}>();
const searchIn = (index: string) =>
  S.node(async (s, { context }) => {
    const hits = await context.search(index, s.query);
    return hits.length ? { hits } : { warning: `Nothing in ${index}` };
  });

export default S.graph({
  input: ["query"],
  start: ["wiki", "tickets"],
  nodes: {
    wiki: searchIn("wiki"),
    tickets: searchIn("tickets"),
    answer: { join: true, run: (s) => ({ answer: s.hits.join("\n") || s.warning }) },
  },
  edges: { wiki: "answer", tickets: "answer", answer: END },
});
