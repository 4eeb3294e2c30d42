// expect: ok
// The attempts of a retry are one run of the node.
import { END } from "graphc";
import { approve, pay, Shop } from "./shop.js";

export default Shop.graph({
  start: "approve",
  nodes: { approve, pay: { run: pay, retry: { attempts: 3 } } },
  edges: { approve: (s) => (s.approved ? "pay" : END), pay: END },
  rules: { pay: [{ after: "approve", fresh: true }, { notAfter: "pay" }] },
});
