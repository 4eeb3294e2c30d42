// expect: ok
// bounds: steps=2
import { END } from "graphc";
import * as nodes from "./parts/nodes.js";
import { S } from "./parts/state.js";

export default S.graph({ start: "draft", nodes, edges: { draft: "review", review: END } });
