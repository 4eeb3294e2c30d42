// expect: ok
// bounds: steps=5 search=4
// The credits start at 100 and each search takes 25 away.
import { append, END, state, sum, value } from "graphc";

const COST = 25;
const S = state({
  lead: value<string>(),
  credits: sum(100),
  contacts: append<string>(),
  emails: value<string[]>([]),
}).context<{
  enrich: (lead: string) => Promise<string[]>;
}>();
const canAfford = (credits: number) => credits >= COST;

export default S.graph({
  input: ["lead"],
  start: (s) => (canAfford(s.credits) ? "search" : "collect"),
  nodes: {
    search: async (s, { context }) => ({ contacts: await context.enrich(s.lead), credits: -COST }),
    collect: (s) => ({ emails: s.contacts.filter((c) => c.includes("@")).sort() }),
  },
  edges: {
    search: (s) => (s.contacts.length < 3 && canAfford(s.credits) ? "search" : "collect"),
    collect: END,
  },
});
