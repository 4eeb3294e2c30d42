// expect: no-op-write warning
import { END } from "graphc";
import { S } from "./shared.js";

export default S.graph({ start: "clear", nodes: { clear: () => ({ messages: [] }) }, edges: { clear: END } });
