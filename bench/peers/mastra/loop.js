import { createStep, createWorkflow } from "@mastra/core/workflows";
import { z } from "zod";
import { options, resultOf } from "./run.js";

const state = z.object({ count: z.number() });
const schemas = { inputSchema: state, outputSchema: state };
const step = createStep({ id: "step", ...schemas, execute: async ({ inputData }) => ({ count: inputData.count + 1 }) });
const workflow = createWorkflow({ id: "loop", ...schemas, options })
  .dountil(step, async ({ inputData }) => inputData.count >= 1000)
  .commit();

export default (count) => () => resultOf(workflow, { count });
