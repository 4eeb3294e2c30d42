// expect: ok
// The same rule is made for each of several nodes.
import { END } from "graphc";
import { approve, note, pay, Shop } from "./shop.js";

const GUARDED = ["pay", "receipt"] as const;

export default Shop.graph({
  start: "approve",
  nodes: { approve, pay, receipt: note("sent") },
  edges: { approve: (s) => (s.approved ? "pay" : END), pay: "receipt", receipt: END },
  rules: Object.fromEntries(GUARDED.map((node) => [node, { after: "approve" }])),
});
