// expect: broken-rule
// says: "refund" can run once "pay" has started
// One of the rules that are spread in is broken.
import { END } from "graphc";
import { approve, pay, Shop } from "./shop.js";

const PAYMENTS = { pay: { after: "approve" } } as const;
const REFUNDS = { refund: [{ after: "approve" }, { notAfter: "pay" }] } as const;

export default Shop.graph({
  start: "approve",
  nodes: { approve, pay, refund: pay },
  edges: { approve: (s) => (s.approved ? "pay" : END), pay: (s) => (s.amount < 0 ? "refund" : END), refund: END },
  rules: { ...PAYMENTS, ...REFUNDS },
});
