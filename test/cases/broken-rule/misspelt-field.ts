// expect: unknown-field
// says: "amount"
// The field of `unchanged` is misspelt.
import { END } from "graphc";
import { approve, pay, Shop } from "./shop.js";

export default Shop.graph({
  start: "approve",
  nodes: { approve, pay },
  edges: { approve: (s) => (s.approved ? "pay" : END), pay: END },
  rules: { pay: { after: "approve", unchanged: ["amuont"] } },
});
