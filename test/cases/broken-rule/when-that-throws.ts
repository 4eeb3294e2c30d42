// expect: broken-rule
// A function that throws is not true.
import { END } from "graphc";
import { approve, pay, Shop } from "./shop.js";

export default Shop.graph({
  start: "approve",
  nodes: { approve, pay },
  edges: { approve: "pay", pay: END },
  rules: {
    pay: {
      when: (s) => {
        if (!s.approved) throw new Error("not approved");
        return true;
      },
    },
  },
});
