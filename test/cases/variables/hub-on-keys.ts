// expect: ok
// A hub fills in the keys that are missing.
import { END, merge, state } from "graphc";

const S = state({ form: merge<{ a: string; b: string }>() });

export default S.graph({
  input: [],
  start: "hub",
  nodes: { hub: () => ({}), a: () => ({ form: { a: "x" } }), b: () => ({ form: { b: "y" } }) },
  edges: { hub: (s) => (!("a" in s.form) ? "a" : !("b" in s.form) ? "b" : END), a: "hub", b: "hub" },
});
