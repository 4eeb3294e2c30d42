// expect: ok
// A node writes the result of the pattern to a field.
import { END, state, value } from "graphc";

const S = state({ to: value(""), isInternal: value(false) });
const isInternal = (address: string) => /@example\.(com|org)$/.test(address);

export default S.graph({
  start: "check",
  nodes: { check: (s) => ({ isInternal: isInternal(s.to) }), mail: () => {} },
  edges: { check: (s) => (s.isInternal ? "mail" : END), mail: END },
  rules: { mail: { after: "check", unchanged: ["to"], when: (s) => s.isInternal } },
});
