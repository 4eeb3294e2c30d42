// expect: ok
// The amount is held to a constant ceiling.
import { END } from "graphc";
import { pay, Shop } from "./shop.js";

export default Shop.graph({
  start: "cap",
  nodes: { cap: (s) => ({ amount: Math.min(s.amount, 100) }), pay },
  edges: { cap: "pay", pay: END },
  rules: { pay: { when: (s) => s.amount <= 100 } },
});
