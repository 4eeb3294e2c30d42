// expect: broken-rule
// says: "approve" is at its limit
// A spent review gives way to the payment.
import { END } from "graphc";
import { approve, pay, reprice, Shop } from "./shop.js";

export default Shop.graph({
  start: "reprice",
  nodes: { reprice, approve: { run: approve, limit: { max: 2, else: "pay" } }, pay },
  edges: { reprice: "approve", approve: (s) => (s.approved ? "pay" : "reprice"), pay: END },
  rules: { pay: { when: (s) => s.approved } },
});
