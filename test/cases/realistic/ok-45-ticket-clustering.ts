// expect: ok
// bounds: steps=2
// There is no loop, and the grouping pushes only into lists that it made.
import { END, state, value } from "graphc";

type Ticket = { id: string; tags: string[]; priority: number };
const S = state({
  tickets: value<Ticket[]>(),
  groups: value<Record<string, Ticket[]>>({}),
  digest: value(""),
}).context<{
  llm: (p: string) => Promise<string>;
}>();

export default S.graph({
  input: ["tickets"],
  start: "group",
  nodes: {
    group: (s) => {
      const groups: Record<string, Ticket[]> = {};
      for (const ticket of s.tickets) {
        for (const tag of ticket.tags) (groups[`tag:${tag}`] ??= []).push(ticket);
      }
      for (const list of Object.values(groups)) list.sort((a, b) => b.priority - a.priority);
      return { groups };
    },
    digest: async (s, r) => ({ digest: await r.context.llm(JSON.stringify(s.groups)) }),
  },
  edges: { group: "digest", digest: END },
});
