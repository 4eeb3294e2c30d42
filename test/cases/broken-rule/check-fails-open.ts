// expect: broken-rule
// says: "screen" fails, and leaves by its `onError`
// A check that fails has not finished.
import { END } from "graphc";
import { note, pay, Shop } from "./shop.js";

export default Shop.graph({
  start: "screen",
  nodes: { screen: { run: note("screened"), onError: "pay" }, pay },
  edges: { screen: "pay", pay: END },
  rules: { pay: { after: "screen" } },
});
