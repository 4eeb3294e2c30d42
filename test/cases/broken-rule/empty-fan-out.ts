// expect: broken-rule
// says: "notify" is sent an empty list
// With no recipient, nobody is notified.
import { END, send } from "graphc";
import { pay, Shop } from "./shop.js";

export default Shop.graph({
  start: (_s, { context }) => context.recipients().map((to) => send("notify", to)),
  nodes: { notify: { each: (to: string) => ({ notes: [to] }), limit: 20 }, pay },
  edges: { notify: "pay", pay: END },
  rules: { pay: { after: "notify" } },
});
