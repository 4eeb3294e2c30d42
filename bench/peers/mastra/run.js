/** The other engines check no schema between steps, so Mastra is spared that too. With no `Mastra` instance, it saves no snapshot. */
export const options = { validateInputs: false };

export async function resultOf(workflow, inputData) {
  const outcome = await (await workflow.createRun()).start({ inputData });
  if (outcome.status !== "success")
    throw new Error(`The workflow has ended as ${outcome.status}`, { cause: outcome.error });
  return outcome.result;
}
