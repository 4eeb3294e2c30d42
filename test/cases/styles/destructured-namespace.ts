// expect: ok
// bounds: steps=4
import { S } from "./parts/state.js";
import * as steps from "./parts/steps.js";

const { draft, review, next } = steps;
const graph = S.graph({ start: "draft", nodes: { draft, review }, edges: { draft: "review", review: next } });
export { graph as default };
