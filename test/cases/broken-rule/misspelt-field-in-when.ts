// expect: unproved-rule warning, type-error
// A `when` reads a field that the state lacks.
import { END } from "graphc";
import { approve, pay, Shop } from "./shop.js";

export default Shop.graph({
  start: "approve",
  nodes: { approve, pay },
  edges: { approve: (s) => (s.approved ? "pay" : END), pay: END },
  rules: { pay: { when: (s) => s.aproved } },
});
