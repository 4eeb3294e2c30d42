// expect: state-mutation
// A reduce with no seed uses the state's first record as its accumulator, and Object.assign changes it.
import { append, END, state, value } from "graphc";

type Contact = { name?: string; phone?: string; email?: string };
const S = state({
  who: value<string>(),
  records: append<Contact>(),
  golden: value<Contact>({}),
}).context<{
  lookup: (system: string, who: string) => Promise<Contact>;
}>();

export default S.graph({
  input: ["who"],
  start: ["crm", "billing"],
  nodes: {
    crm: async (s, r) => ({ records: [await r.context.lookup("crm", s.who)] }),
    billing: async (s, r) => ({ records: [await r.context.lookup("billing", s.who)] }),
    unify: {
      join: true,
      run: (s) => ({ golden: s.records.reduce((all, one) => Object.assign(all, one)) }),
    },
  },
  edges: { crm: "unify", billing: "unify", unify: END },
});
