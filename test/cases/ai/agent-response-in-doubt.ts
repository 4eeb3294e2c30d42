// expect: type-error
// says: may be undefined
import { toolAgent } from "graphc/ai";
import { z } from "zod";
import { S } from "./shared.js";

const response = process.env.TYPED ? z.object({ city: z.string() }) : undefined;

export default toolAgent(S, { tools: {}, limit: 3, response });
