// expect: ok
// bounds: memo=1
// There is no loop, and parallel branches write different keys or a list.
import { append, END, merge, state, value } from "graphc";

const S = state({
  company: value<string>(),
  facts: merge<{ legal: string; finance: string; audit: string }>(),
  trail: append<string>(),
  memo: value(""),
}).context<{
  ask: (desk: string, about: string) => Promise<string>;
}>();

export default S.graph({
  input: ["company"],
  start: ["legal", "finance"],
  nodes: {
    legal: async (s, r) => ({
      facts: { legal: await r.context.ask("legal", s.company) },
      trail: ["legal"],
    }),
    finance: async (s, r) => ({
      facts: { finance: await r.context.ask("finance", s.company) },
      trail: ["finance"],
    }),
    audit: async (s, r) => ({
      facts: { audit: await r.context.ask("audit", s.facts.finance ?? "") },
    }),
    memo: { join: true, run: (s) => ({ memo: Object.values(s.facts).join("\n\n") }) },
  },
  edges: {
    legal: "memo",
    finance: (s) => (s.facts.finance?.includes("loss") ? "audit" : "memo"),
    audit: "memo",
    memo: END,
  },
});
