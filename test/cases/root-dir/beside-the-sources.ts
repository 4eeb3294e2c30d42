// expect: ok
import { END, state, value } from "graphc";
import { greeting } from "./helper.js";

export default state({ text: value("") }).graph({
  start: "greet",
  nodes: { greet: () => ({ text: greeting }) },
  edges: { greet: END },
});
