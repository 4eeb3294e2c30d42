// A plain tool may pause by the `run` of its node. An answer to one call must then never serve another.
import { memoryCheckpointer, resume } from "graphc";
import { expect, test } from "vitest";
import { mockModel } from "../ai/mock.js";
import { IMPORTS, saying } from "../langchain/support.js";
import { buildGraphs } from "../support/project.js";

const QUESTIONS = { same: '"Pay?"', exact: "cents", stamped: "[cents, Math.random()]" };
const paying = (question: string) => `async ({ order: { cents } }) => {
  await run.context.turn(cents);
  return run.interrupt<boolean>(${question}) ? run.context.paid.push(cents) : "no";
}`;
const HEAD = `const schema = z.object({ order: z.object({ cents: z.number() }) });
  const S = state({ messages: messages() }).context<{ model: any; paid: number[]; turn(cents: number): Promise<void> }>();`;
const AI = `import { generateText, tool } from "ai";
  import { inRun, messages, toolAgent } from "graphc/ai";
  import { z } from "zod";
  ${HEAD}`;
const aiTools = (question: string) => `{ pay: tool({ inputSchema: schema, execute: ${paying(question)} }) }`;

const { graphs } = await buildGraphs(
  Object.fromEntries(
    Object.entries(QUESTIONS).flatMap(([name, question]) => [
      [`ai-${name}`, `${AI} export default toolAgent(S, { limit: 2, tools: (run) => (${aiTools(question)}) });`],
      [
        `langchain-${name}`,
        `${IMPORTS} ${HEAD}
        export default toolAgent(S, { limit: 2, tools: (run) => [tool(${paying(question)}, { name: "pay", schema })] });`,
      ],
      [
        `sdk-${name}`,
        `${AI} export default S.graph({ start: "a", edges: { a: END }, nodes: { a: async (_s, run) => {
          await generateText({ model: inRun(run, run.context.model), prompt: "q", tools: ${aiTools(question)} });
        } } });`,
      ],
    ]),
  ),
);

const call = (cents: number): [string, object] => ["pay", { order: { cents } }];
const MODELS = {
  ai: () => mockModel("6", { calls: [call(1), call(2)] }, { text: "done" }),
  langchain: () => saying([call(1), call(2)], "done"),
};

function thread(graph: string, model: unknown) {
  const context = {
    model,
    paid: [] as number[],
    late: 2,
    turn: (cents: number) => (cents === context.late ? new Promise((resolve) => setTimeout(resolve, 5)) : undefined),
  };
  return { context, on: graphs[graph].with({ context, thread: "t", checkpointer: memoryCheckpointer() }) };
}

for (const [library, model] of Object.entries(MODELS)) {
  test.each(["same", "exact"])(
    `${library}: the answer of a call that has finished serves no other: %s`,
    async (name) => {
      const { on, context } = thread(`${library}-${name}`, model());
      await on.invoke({ messages: "hi" });
      expect((await on.invoke(resume(true))).__interrupt__).toHaveLength(1);
      expect((await on.invoke(resume(false))).__interrupt__).toBeUndefined();
      expect(context.paid).toEqual([1]);
    },
  );

  test(`${library}: nor does one go to the call that asks first on a resume`, async () => {
    const { on, context } = thread(`${library}-stamped`, model());
    await on.invoke({ messages: "hi" });
    context.late = 1;
    await on.invoke(resume(true));
    expect(context.paid).toEqual([]);
  });
}

test.each(["exact", "stamped"])("nor to other arguments, when the SDK's loop starts again: %s", async (name) => {
  const { on, context } = thread(`sdk-${name}`, mockModel("6", { calls: [call(1)] }, { calls: [call(9000)] }));
  await on.invoke({});
  const { __interrupt__: asked } = await on.invoke(resume(true));
  expect([[asked[0].value].flat()[0], context.paid]).toEqual([9000, []]);
});
