// expect: ok
// A failed payment leads back to the approval.
import { END } from "graphc";
import { approve, pay, Shop } from "./shop.js";

export default Shop.graph({
  start: "approve",
  nodes: { approve, pay: { run: pay, limit: 3, onError: "approve" } },
  edges: { approve: (s) => (s.approved ? "pay" : END), pay: END },
  rules: { pay: { after: "approve", fresh: true } },
});
