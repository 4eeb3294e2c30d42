// expect: unbounded-loop, broken-rule
// An empty fan-out from a node to itself ends the branch.
import { END, send } from "graphc";
import { note, pay, Shop } from "./shop.js";

export default Shop.graph({
  start: "reserve",
  nodes: { reserve: note("reserved"), notify: { each: (to: string) => ({ notes: [to] }), limit: 20 }, pay },
  edges: {
    reserve: () => send("notify", "owner"),
    notify: async (_s, { context }) =>
      (await context.isSettled()) ? "pay" : context.recipients().map((to) => send("notify", to)),
    pay: END,
  },
  rules: { reserve: { followedBy: "pay" } },
});
