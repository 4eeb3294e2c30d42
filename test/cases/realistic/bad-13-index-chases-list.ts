// expect: unbounded-loop
// Each page can add links to the list that the index walks.
import { append, END, overwrite, state, value } from "graphc";

const S = state({
  seed: value<string>(),
  urls: append<string>(),
  at: value(0),
  pages: append<string>(),
}).context<{
  read: (url: string) => Promise<{ text: string; links: string[] }>;
}>();

export default S.graph({
  input: ["seed"],
  start: "init",
  nodes: {
    init: (s) => ({ urls: overwrite([s.seed]), at: 0 }),
    visit: async (s, { context }) => {
      const { text, links } = await context.read(s.urls[s.at]);
      return { pages: [text], urls: links.slice(0, 2), at: s.at + 1 };
    },
  },
  edges: { init: "visit", visit: (s) => (s.at < s.urls.length ? "visit" : END) },
});
