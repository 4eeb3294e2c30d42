// expect: ok
// A run that fails has not ended, so it owes nothing.
import { END } from "graphc";
import { note, pay, Shop } from "./shop.js";

export default Shop.graph({
  start: "reserve",
  nodes: {
    reserve: note("reserved"),
    pay,
    reject: () => {
      throw new Error("over the ceiling");
    },
  },
  edges: { reserve: (s) => (s.amount > 1000 ? "reject" : "pay"), pay: END, reject: END },
  rules: { reserve: { followedBy: "pay" } },
});
