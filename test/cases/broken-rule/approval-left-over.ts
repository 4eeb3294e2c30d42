// expect: broken-rule
// says: an earlier run on the thread can have set "approved"
// The approval of one run is still in the state when the next one starts.
import { END } from "graphc";
import { approve, pay, Shop } from "./shop.js";

export default Shop.graph({
  input: ["amount"],
  start: (s) => (s.approved ? "pay" : "approve"),
  nodes: { approve, pay },
  edges: { approve: (s) => (s.approved ? "pay" : END), pay: END },
  rules: { pay: { after: "approve" } },
});
