// expect: broken-rule
// says: "approve" and "reprice" run side by side
// says: "reprice" writes "amount" on line 18 of shop.ts
// The amount is written in the step of the approval.
import { END } from "graphc";
import { approve, pay, reprice, Shop } from "./shop.js";

export default Shop.graph({
  start: ["approve", "reprice"],
  nodes: { approve, reprice, pay: { run: pay, join: true } },
  edges: { approve: "pay", reprice: "pay", pay: END },
  rules: { pay: { after: "approve", unchanged: ["amount"] } },
});
