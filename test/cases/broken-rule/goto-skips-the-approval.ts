// expect: broken-rule
// says: in "triage", `s.amount === 0` is true
// A goto takes the place of the edge to the approval.
import { END, goto } from "graphc";
import { approve, pay, Shop } from "./shop.js";

export default Shop.graph({
  start: "triage",
  nodes: { triage: (s) => (s.amount === 0 ? goto("pay") : { notes: ["triaged"] }), approve, pay },
  edges: { triage: "approve", approve: (s) => (s.approved ? "pay" : END), pay: END },
  rules: { pay: { after: "approve" } },
});
