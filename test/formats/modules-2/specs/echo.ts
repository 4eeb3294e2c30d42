import { END, state, value } from "graphc";

export default state({ n: value(0) }).graph({ start: "echo", nodes: { echo: () => {} }, edges: { echo: END } });
