// expect: broken-rule
// says: `s.amount > 500` is false
// says: the input can have set "amount"
// The router lets more through than the rule waives.
import { END } from "graphc";
import { approve, pay, Shop } from "./shop.js";

export default Shop.graph({
  start: (s) => (s.amount > 500 ? "approve" : "pay"),
  nodes: { approve, pay },
  edges: { approve: (s) => (s.approved ? "pay" : END), pay: END },
  rules: { pay: { after: "approve", when: (s) => s.approved, unless: (s) => s.amount <= 100 } },
});
