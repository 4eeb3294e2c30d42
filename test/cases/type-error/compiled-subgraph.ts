// expect: type-error
// says: import the spec
import { END, state } from "graphc";
import type { Graph } from "graphc/runtime";

declare const built: Graph;
export default state({}).graph({ start: "child", nodes: { child: { graph: built } }, edges: { child: END } });
