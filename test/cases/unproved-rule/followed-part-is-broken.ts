// expect: broken-rule
// The half of the `when` that can be followed is false.
import { END, state, value } from "graphc";

const S = state({ to: value(""), approved: value(false) });
const isInternal = (address: string) => /@example\.(com|org)$/.test(address);

export default S.graph({
  start: "approve",
  nodes: { approve: (s, run) => ({ approved: run.interrupt<boolean>(s.to) }), mail: () => {} },
  edges: { approve: "mail", mail: END },
  rules: { mail: { when: (s) => s.approved && isInternal(s.to) } },
});
