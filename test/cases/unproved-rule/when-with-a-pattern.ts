// expect: unproved-rule warning
// says: its `when` cannot be followed
// A regular expression cannot be followed.
import { END, state, value } from "graphc";

const S = state({ to: value("") });
const isInternal = (address: string) => /@example\.(com|org)$/.test(address);

export default S.graph({
  start: (s) => (isInternal(s.to) ? "mail" : END),
  nodes: { mail: () => {} },
  edges: { mail: END },
  rules: { mail: { when: (s) => isInternal(s.to) } },
});
