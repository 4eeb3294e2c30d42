// expect: type-error
// says: serch
import { toolAgent } from "graphc/ai";
import { S, search } from "./shared.js";

const approve = { serch: true, search: false };

export default toolAgent(S, { tools: { search }, limit: 3, approve });
