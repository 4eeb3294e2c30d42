// expect: read-before-write
import { END, state, value } from "graphc";

export default state({ outline: value<string>(), out: value("") }).graph({
  input: [],
  start: "work",
  nodes: { work: (s) => ({ out: (JSON.parse(JSON.stringify(s)) as typeof s).outline.trim() }) },
  edges: { work: END },
});
