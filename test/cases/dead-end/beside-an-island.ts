// expect: dead-end, unreachable-node
import { END, state } from "graphc";

export default state({}).graph({ start: "work", nodes: { work: () => {}, island: () => {} }, edges: { island: END } });
