// expect: broken-rule
// says: "refuse" is sent an empty list
// says: `s.amount > 0` is true
// An empty fan-out follows the edge of a node whose tasks would all fail.
import { END, send } from "graphc";
import { approve, pay, Shop } from "./shop.js";

export default Shop.graph({
  start: (_s, { context }) => context.recipients().map((to) => send("refuse", to)),
  nodes: {
    refuse: {
      each: (to: string) => {
        throw new Error(`${to} is blocked`);
      },
      limit: 10,
    },
    pay,
    approve,
  },
  edges: { refuse: (s) => (s.amount > 0 ? "pay" : "approve"), approve: END, pay: END },
  rules: { pay: { after: "approve" } },
});
