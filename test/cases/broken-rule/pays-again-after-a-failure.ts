// expect: broken-rule
// says: has not finished since it last ran
// says: "pay" fails
// A failed payment is made again on the approval that it has used.
import { END } from "graphc";
import { approve, pay, Shop } from "./shop.js";

export default Shop.graph({
  start: "approve",
  nodes: { approve, pay: { run: pay, limit: 3, onError: "pay" } },
  edges: { approve: (s) => (s.approved ? "pay" : END), pay: END },
  rules: { pay: { after: "approve", fresh: true } },
});
