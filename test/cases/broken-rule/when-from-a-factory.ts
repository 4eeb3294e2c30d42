// expect: ok
// A ceiling that a factory closes over is a constant.
import { END } from "graphc";
import { pay, Shop } from "./shop.js";

const CEILING = 1000;
const atMost =
  (ceiling: number) =>
  ({ amount }: { amount: number }) =>
    amount <= ceiling;

export default Shop.graph({
  start: (s) => (s.amount < CEILING / 2 ? "pay" : END),
  nodes: { pay },
  edges: { pay: END },
  rules: { pay: { when: atMost(CEILING) } },
});
