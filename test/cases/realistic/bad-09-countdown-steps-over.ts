// expect: unbounded-loop
// A deep search costs two credits, which can step over zero.
import { append, END, state, value } from "graphc";

const S = state({ lead: value<string>(), credits: value(0), contacts: append<string>() }).context<{
  enrich: (lead: string) => Promise<{ deep: boolean; found: string[] }>;
}>();

export default S.graph({
  input: ["lead"],
  start: "grant",
  nodes: {
    grant: () => ({ credits: 6 }),
    search: async (s, { context }) => {
      const { deep, found } = await context.enrich(s.lead);
      return { contacts: found, credits: s.credits - (deep ? 2 : 1) };
    },
  },
  edges: { grant: "search", search: (s) => (s.credits === 0 ? END : "search") },
});
