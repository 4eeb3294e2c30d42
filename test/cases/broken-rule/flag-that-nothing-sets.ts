// expect: ok
// No caller can give the flag, and the one node that sets it cannot run before it is set.
import { END } from "graphc";
import { note, Shop } from "./shop.js";

export default Shop.graph({
  input: ["amount"],
  start: (s) => (s.approved ? "grant" : "note"),
  nodes: { grant: () => ({ approved: true }), note: note("waiting") },
  edges: { grant: END, note: END },
  rules: { note: { notAfter: "grant", when: (s) => !s.approved }, grant: { after: "note" } },
});
