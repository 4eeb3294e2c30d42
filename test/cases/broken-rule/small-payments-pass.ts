// expect: ok
// The router asks for an approval above the amount that the rule waives.
import { END } from "graphc";
import { approve, pay, Shop } from "./shop.js";

export default Shop.graph({
  start: (s) => (s.amount > 100 ? "approve" : "pay"),
  nodes: { approve, pay },
  edges: { approve: (s) => (s.approved ? "pay" : END), pay: END },
  rules: { pay: { after: "approve", when: (s) => s.approved, unless: (s) => s.amount <= 100 } },
});
