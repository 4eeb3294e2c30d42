// expect: broken-rule
// says: writes its own copy of "amount"
// The amount that is approved does not come out of the subgraph.
import { END } from "graphc";
import { approve, pay, reprice, Shop } from "./shop.js";

const review = Shop.graph({
  output: ["approved"],
  start: "reprice",
  nodes: { reprice, approve },
  edges: { reprice: "approve", approve: END },
});

export default Shop.graph({
  start: "review",
  nodes: { review: { graph: review }, pay },
  edges: { review: (s) => (s.approved ? "pay" : END), pay: END },
  rules: { pay: { after: "review/approve", unchanged: ["amount"], when: (s) => s.approved } },
});
