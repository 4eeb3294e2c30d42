// expect: ok
// The subgraph reprices only what is not approved.
import { END } from "graphc";
import { approve, pay, reprice, Shop } from "./shop.js";

const tidy = Shop.graph({ start: (s) => (s.approved ? END : "reprice"), nodes: { reprice }, edges: { reprice: END } });

export default Shop.graph({
  start: "approve",
  nodes: { approve, tidy: { graph: tidy }, pay },
  edges: { approve: "tidy", tidy: (s) => (s.approved ? "pay" : END), pay: END },
  rules: { pay: { after: "approve", unchanged: ["amount"] } },
});
