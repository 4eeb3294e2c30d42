// expect: ok
// Three tasks never pass a limit of three.
import { END, send } from "graphc";
import { pay, Shop } from "./shop.js";

export default Shop.graph({
  start: () => [send("vet", "sanctions"), send("vet", "fraud"), send("vet", "credit")],
  nodes: { vet: { each: (check: string) => ({ notes: [check] }), limit: { max: 3, else: "pay" } }, pay },
  edges: { vet: "pay", pay: END },
  rules: { pay: { after: "vet" } },
});
