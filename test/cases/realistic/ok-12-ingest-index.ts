// expect: data-bound
// `cursor` walks the list of files, which no node in the loop changes.
import { END, state, sum, value } from "graphc";

const S = state({
  folder: value<string>(),
  files: value<string[]>([]),
  cursor: value(0),
  chunks: sum(),
}).context<{
  list: (folder: string) => Promise<string[]>;
  read: (path: string) => Promise<string>;
  index: (chunks: string[]) => Promise<void>;
}>();

function chunk(text: string, size = 800): string[] {
  const out: string[] = [];
  for (let i = 0; i < text.length; i += size) out.push(text.slice(i, i + size));
  return out;
}

export default S.graph({
  input: ["folder"],
  start: "scan",
  nodes: {
    scan: async (s, { context }) => ({ files: await context.list(s.folder), cursor: 0 }),
    ingest: async (s, { context }) => {
      const parts = chunk(await context.read(s.files[s.cursor]));
      await context.index(parts);
      return { cursor: s.cursor + 1, chunks: parts.length };
    },
  },
  edges: {
    scan: (s) => (s.files.length ? "ingest" : END),
    ingest: (s) => (s.cursor < s.files.length ? "ingest" : END),
  },
});
