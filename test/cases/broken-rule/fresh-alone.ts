// expect: type-error
// says: needs `after`
// `fresh` means nothing without `after`.
import { END } from "graphc";
import { approve, pay, Shop } from "./shop.js";

export default Shop.graph({
  start: "approve",
  nodes: { approve, pay },
  edges: { approve: (s) => (s.approved ? "pay" : END), pay: END },
  rules: { pay: { fresh: true, when: (s) => s.approved } },
});
