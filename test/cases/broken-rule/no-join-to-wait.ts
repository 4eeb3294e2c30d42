// expect: runs-twice, broken-rule
// With no join, the shorter branch gets there first.
import { END } from "graphc";
import { note, pay, Shop } from "./shop.js";

export default Shop.graph({
  start: ["stock", "history"],
  nodes: { stock: note("stock"), history: note("history"), fraud: note("fraud"), pay: pay },
  edges: { stock: "pay", history: "fraud", fraud: "pay", pay: END },
  rules: { pay: [{ after: "stock" }, { after: "fraud" }] },
});
