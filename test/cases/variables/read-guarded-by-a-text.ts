// expect: ok
import { END, state, value } from "graphc";

export default state({ text: value(""), order: value<string>(), out: value("") }).graph({
  input: ["text"],
  output: ["out"],
  start: (s) => (s.text.includes("refund") ? "look" : "reply"),
  nodes: { look: () => ({ order: "a" }), reply: (s) => ({ out: s.text.includes("refund") ? s.order : "" }) },
  edges: { look: "reply", reply: END },
});
