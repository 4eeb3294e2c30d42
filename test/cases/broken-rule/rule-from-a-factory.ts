// expect: ok
// A factory and a helper make the rule.
import { END, type StateOf } from "graphc";
import { approve, pay, Shop } from "./shop.js";

const approvedBy = <Name extends string>(after: Name) => ({ after, fresh: true, unchanged: ["amount"] }) as const;
const isApproved = (s: StateOf<typeof Shop>) => s.approved;

export default Shop.graph({
  start: "approve",
  nodes: { approve, pay },
  edges: { approve: (s) => (isApproved(s) ? "pay" : END), pay: END },
  rules: { pay: { ...approvedBy("approve"), when: isApproved } },
});
