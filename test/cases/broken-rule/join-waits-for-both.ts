// expect: ok
// The join waits for the longer branch.
import { END } from "graphc";
import { note, pay, Shop } from "./shop.js";

export default Shop.graph({
  start: ["stock", "history"],
  nodes: { stock: note("stock"), history: note("history"), fraud: note("fraud"), pay: { run: pay, join: true } },
  edges: { stock: "pay", history: "fraud", fraud: "pay", pay: END },
  rules: { pay: [{ after: "stock" }, { after: "fraud" }] },
});
