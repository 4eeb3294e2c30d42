// expect: broken-rule
// says: a run can end after "reserve" with no "charge" or "release"
// A failed quote leaves the reservation open.
import { END } from "graphc";
import { note, pay, reprice, Shop } from "./shop.js";

export default Shop.graph({
  start: "reserve",
  nodes: { reserve: note("reserved"), reprice: { run: reprice, onError: END }, charge: pay, release: note("released") },
  edges: { reserve: "reprice", reprice: (s) => (s.amount > 0 ? "charge" : "release"), charge: END, release: END },
  rules: { reserve: { followedBy: ["charge", "release"] } },
});
