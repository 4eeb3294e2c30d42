// expect: ok
// bounds: steps=13 write=9 nextChapter=3
// The inner count is reset only when the outer count rises, and both stop at three.
import { append, END, state, value } from "graphc";

const S = state({
  title: value<string>(),
  chapter: value(0),
  tries: value(0),
  text: value(""),
  good: value(false),
  book: append<string>(),
}).context<{
  write: (title: string, chapter: number) => Promise<{ text: string; good: boolean }>;
}>();

export default S.graph({
  input: ["title"],
  start: "setup",
  nodes: {
    setup: () => ({ chapter: 0, tries: 0 }),
    write: async (s, { context }) => {
      const { text, good } = await context.write(s.title, s.chapter);
      return { text, good, tries: s.tries + 1 };
    },
    nextChapter: (s) => ({ book: [s.text], chapter: s.chapter + 1, tries: 0 }),
  },
  edges: {
    setup: "write",
    write: (s) => (s.good || s.tries >= 3 ? "nextChapter" : "write"),
    nextChapter: (s) => (s.chapter >= 3 ? END : "write"),
  },
});
