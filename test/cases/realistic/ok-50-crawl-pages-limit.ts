// expect: ok
// bounds: fetchPage=20
// The service's cursor may never run out, so the fetch has a limit.
import { append, END, state, value } from "graphc";

type Page = { items: string[]; next: string | null };
const MAX_PAGES = 20;
const S = state({
  feed: value<string>(),
  cursor: value<string | null>(null),
  items: append<string>(),
  count: value(0),
}).context<{
  page: (feed: string, cursor: string | null) => Promise<Page>;
}>();

export default S.graph({
  input: ["feed"],
  start: "fetchPage",
  nodes: {
    fetchPage: {
      limit: { max: MAX_PAGES, else: "tally" },
      retry: { attempts: 2, delay: 100 },
      run: async (s, { context }) => {
        const { items, next } = await context.page(s.feed, s.cursor);
        return { items, cursor: next };
      },
    },
    tally: (s) => ({ count: new Set(s.items).size }),
  },
  edges: { fetchPage: (s) => (s.cursor ? "fetchPage" : "tally"), tally: END },
});
