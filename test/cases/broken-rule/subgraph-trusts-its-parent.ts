// expect: broken-rule
// A subgraph's own rule must hold whatever it is given.
import { END } from "graphc";
import { approve, pay, Shop } from "./shop.js";

const checkout = Shop.graph({
  start: "pay",
  nodes: { pay },
  edges: { pay: END },
  rules: { pay: { when: (s) => s.approved } },
});

export default Shop.graph({
  start: "approve",
  nodes: { approve, checkout: { graph: checkout } },
  edges: { approve: (s) => (s.approved ? "checkout" : END), checkout: END },
});
