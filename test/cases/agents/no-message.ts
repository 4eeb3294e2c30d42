// expect: update-type
import { END } from "graphc";
import { S } from "./shared.js";

export default S.graph({ start: "a", nodes: { a: () => ({ messages: 5 }) }, edges: { a: END } });
