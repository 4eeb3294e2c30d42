// expect: unproved-rule warning
// says: its `unless` cannot be followed
// The rule hangs on an `unless` that cannot be followed.
import { END, state, value } from "graphc";

const S = state({ to: value(""), approved: value(false) });
const isInternal = (address: string) => /@example\.(com|org)$/.test(address);

export default S.graph({
  start: (s) => (isInternal(s.to) ? "mail" : "approve"),
  nodes: { approve: (s, run) => ({ approved: run.interrupt<boolean>(s.to) }), mail: () => {} },
  edges: { approve: (s) => (s.approved ? "mail" : END), mail: END },
  rules: { mail: { after: "approve", unless: (s) => isInternal(s.to) } },
});
