// expect: ok
// The rule holds whatever its `unless` gives.
import { END, state, value } from "graphc";

const S = state({ to: value(""), approved: value(false) });
const isInternal = (address: string) => /@example\.(com|org)$/.test(address);

export default S.graph({
  start: "approve",
  nodes: { approve: (s, run) => ({ approved: run.interrupt<boolean>(s.to) }), mail: () => {} },
  edges: { approve: (s) => (s.approved ? "mail" : END), mail: END },
  rules: { mail: { after: "approve", unless: (s) => isInternal(s.to) } },
});
