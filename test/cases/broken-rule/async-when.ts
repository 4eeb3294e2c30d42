// expect: type-error
// The machine does not wait for a `when`.
import { END } from "graphc";
import { approve, pay, Shop } from "./shop.js";

export default Shop.graph({
  start: "approve",
  nodes: { approve, pay },
  edges: { approve: (s) => (s.approved ? "pay" : END), pay: END },
  rules: { pay: { when: async (s) => s.approved } },
});
