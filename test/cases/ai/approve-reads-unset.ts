// expect: read-before-write
import { toolAgent } from "graphc/ai";
import { S, search } from "./shared.js";

export default toolAgent(S, {
  input: ["messages"],
  tools: { search },
  limit: 3,
  approve: { search: (_args, s) => s.user.length > 0 },
});
