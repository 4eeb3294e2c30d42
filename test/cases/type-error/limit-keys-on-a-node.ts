// expect: type-error
// says: it belongs in the node's limit
import { END, state } from "graphc";

export default state({}).graph({ start: "a", nodes: { a: { max: 10, else: END, run: () => {} } }, edges: { a: "a" } });
