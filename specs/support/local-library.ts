// A context for retrieval.ts that needs no model: a full-text index of a few passages. The grade is the share of the
// query's words that the best passage has, a rewrite mends spelling from the index, and the answer quotes the passage.
import MiniSearch from "minisearch";
import type { Library, Passage } from "../retrieval.js";

const PASSAGES: Passage[] = [
  { title: "Steps", text: "All the tasks of a step start from the same state, and their writes are applied together." },
  { title: "Joins", text: "A join waits for every branch that can still arrive, and then runs once." },
  { title: "Limits", text: "A limit is the most visits of a node in one run. When it is spent, the else target runs." },
  { title: "Reducers", text: "A reducer combines the value of a field with a write, and must be pure." },
  {
    title: "Subgraphs",
    text: "A subgraph starts fresh on each entry, and only its own writes come back to the parent.",
  },
];
const STOP_WORDS = new Set("a an and are do does for how in is it of the to what when why".split(" "));

function termsOf(text: string): string[] {
  const words = text.toLowerCase().match(/\p{L}+/gu) ?? [];
  return words.filter((word) => !STOP_WORDS.has(word)).map((word) => word.replace(/(?<=...)s$/, ""));
}

const index = new MiniSearch<Passage>({ idField: "title", fields: ["title", "text"], tokenize: termsOf });
index.addAll(PASSAGES);

const library: Library = {
  search: (query) =>
    Promise.resolve(
      index
        .search(query)
        .slice(0, 2)
        .flatMap(({ id }) => PASSAGES.filter(({ title }) => title === id)),
    ),
  grade(query, [best]) {
    const [asked, found] = [termsOf(query), new Set(termsOf(`${best?.title ?? ""} ${best?.text ?? ""}`))];
    return Promise.resolve(asked.filter((term) => found.has(term)).length / Math.max(asked.length, 1));
  },
  rewrite(query) {
    const mended = termsOf(query).map((term) => index.search(term, { fuzzy: 0.4 })[0]?.terms[0] ?? term);
    return Promise.resolve(mended.join(" "));
  },
  generate: (_question, [best]) => Promise.resolve(`${best?.text} (from "${best?.title}")`),
};

export default library;
