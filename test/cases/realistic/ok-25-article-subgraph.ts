// expect: ok
// The child's loop counts to two, and the parent has no loop.
import { END, state, sum, value } from "graphc";

type Ctx = { llm: (p: string) => Promise<string> };
const Edit = state({ text: value<string>(), passes: sum() }).context<Ctx>();
const editor = Edit.graph({
  input: ["text"],
  output: ["text"],
  start: "polish",
  nodes: {
    polish: async (s, r) => ({ text: await r.context.llm(`Polish: ${s.text}`), passes: 1 }),
  },
  edges: { polish: (s) => (s.passes < 2 ? "polish" : END) },
});
const S = state({ topic: value<string>(), text: value<string>(), title: value("") }).context<Ctx>();

export default S.graph({
  input: ["topic"],
  start: "draft",
  nodes: {
    draft: async (s, r) => ({ text: await r.context.llm(s.topic) }),
    edit: { graph: editor },
    headline: async (s, r) => ({ title: await r.context.llm(`Title: ${s.text}`) }),
  },
  edges: { draft: "edit", edit: "headline", headline: END },
});
