import { createStep, createWorkflow } from "@mastra/core/workflows";
import { z } from "zod";
import { options, resultOf } from "./run.js";

const state = z.object({ log: z.array(z.string()) });
const schemas = { inputSchema: state, outputSchema: state };

export default (wait) => {
  const first = createStep({ id: "first", ...schemas, execute: async () => ({ log: ["first"] }) });
  const second = createStep({
    id: "second",
    ...schemas,
    execute: async ({ inputData }) => (await wait(), { log: [...inputData.log, "second"] }),
  });
  const workflow = createWorkflow({ id: "waiting", ...schemas, options })
    .then(first)
    .then(second)
    .commit();
  return () => resultOf(workflow, { log: [] });
};
