import { createStep, createWorkflow } from "@mastra/core/workflows";
import { z } from "zod";
import { options, resultOf } from "./run.js";

const [one, many] = [z.number(), z.array(z.number())];
const double = createStep({
  id: "double",
  inputSchema: one,
  outputSchema: one,
  execute: async ({ inputData }) => inputData * 2,
});

export default (items) => {
  const workflow = createWorkflow({ id: "fan-out", inputSchema: many, outputSchema: many, options })
    .foreach(double, { concurrency: items.length })
    .commit();
  return () => resultOf(workflow, items);
};
