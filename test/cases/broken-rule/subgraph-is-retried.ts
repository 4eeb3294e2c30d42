// expect: broken-rule
// says: its `retry` starts it again
// A second attempt at the subgraph pays on the same approval.
import { END } from "graphc";
import { approve, note, pay, Shop } from "./shop.js";

const checkout = Shop.graph({
  start: "pay",
  nodes: { pay, receipt: note("sent") },
  edges: { pay: "receipt", receipt: END },
});

export default Shop.graph({
  start: "approve",
  nodes: { approve, checkout: { graph: checkout, retry: { attempts: 2 } } },
  edges: { approve: (s) => (s.approved ? "checkout" : END), checkout: END },
  rules: { "checkout/pay": { after: "approve", fresh: true } },
});
