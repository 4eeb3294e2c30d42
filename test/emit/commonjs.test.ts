// LangChain has two builds, each with types of its own, and a CommonJS project loads the other one than graphc's modules do.
import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { cli, execute } from "../cli/support.js";
import { makeProject, ROOT } from "../support/project.js";
import { STRICT, tsc } from "../support/tsc.js";

const STATE = `import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
  import { state, sum } from "graphc";
  import { messages, stateTool } from "graphc/langchain";
  import { z } from "zod";
  export const S = state({ messages: messages(), paid: sum() }).context<{ model: BaseChatModel }>();
  export const pay = stateTool(S, { name: "pay", description: "Pays", schema: z.object({}) }, (_args, _s, run) => {
    run.interrupt("Pay?");
    return { content: "paid", update: { paid: 1 } };
  });`;

const FILES = {
  "package.json": "{}",
  "lib/model.ts": fs.readFileSync(path.join(ROOT, "specs/support/scripted-model.ts"), "utf8"),
  "lib/state.ts": STATE,
  "lib/context.ts": `import { ScriptedModel } from "./model.js";
    export default { model: new ScriptedModel(({ length }) => (length === 1 ? [["add", { a: 1 }], ["pay", {}]] : "all done")) };`,
  "specs/agent.ts": `import { tool } from "@langchain/core/tools";
    import { toolAgent } from "graphc/langchain";
    import { z } from "zod";
    import { pay, S } from "../lib/state.js";
    const add = tool(({ a }) => a + 1, { name: "add", description: "Adds", schema: z.object({ a: z.number() }) });
    export default toolAgent(S, { tools: [add, pay], limit: 3 });`,
  "main.ts": `import { AIMessage, HumanMessage, type BaseMessage } from "@langchain/core/messages";
    import { RunnableLambda } from "@langchain/core/runnables";
    import { memoryCheckpointer, resume } from "graphc";
    import { toRunnable } from "graphc/langchain";
    import agent from "./generated/agent.js";
    import context from "./lib/context.js";
    async function main() {
      const graph = agent.with({ context, checkpointer: memoryCheckpointer(), thread: "one" });
      await RunnableLambda.from((text: string) => ({ messages: [new HumanMessage(text)] })).pipe(toRunnable(graph)).invoke("hi");
      let [tokens, calls] = ["", 0];
      const langchain = { callbacks: [{ handleChatModelStart: () => void calls++, awaitHandlers: true }] };
      for await (const event of graph.stream(resume(true), { langchain })) {
        if (event.type === "token") tokens += event.text;
        if (event.type !== "done" || event.output.__interrupt__) continue;
        const history: BaseMessage[] = event.output.messages;
        const said = history.map((one) => (one instanceof AIMessage ? "ai" : one.text));
        console.log(JSON.stringify({ said, paid: event.output.paid, tokens, calls }));
      }
      // @ts-expect-error The types have not fallen back to any.
      agent.with({ context: { model: 1 } });
    }
    void main();`,
};

const configured = (options: object) => JSON.stringify({ compilerOptions: { ...STRICT, types: ["node"], ...options } });

test.each([
  ["nodenext", "5.9"],
  ["nodenext", "7"],
  ["commonjs", "7"],
])("with module %s, an agent builds, passes TypeScript %s, and runs", { timeout: 300_000 }, async (module, version) => {
  const cwd = makeProject({ ...FILES, "tsconfig.json": configured({ module, noEmit: false, outDir: "out" }) });
  const input = ["--input", '{ "messages": "hi" }', "--context", "lib/context.ts", "--thread", "one"];
  const { stdout, stderr } = await cli(cwd, "run", "specs/agent.ts", ...input);
  expect(stdout, stderr).toContain("Pay?");
  expect(await tsc(cwd, version)).toEqual([]);
  expect(fs.readFileSync(path.join(cwd, "out/main.js"), "utf8")).toContain('require("graphc/langchain")');
  const ran = await execute(cwd, process.execPath, ["out/main.js"]);
  const said = ["hi", "ai", "2", "paid", "ai"];
  expect(ran.stdout, ran.stderr).toBe(`${JSON.stringify({ said, paid: 1, tokens: "all done", calls: 1 })}\n`);
});

test("a spec that is an ES module takes its state and tools from a CommonJS file", { timeout: 300_000 }, async () => {
  const cwd = makeProject({
    "package.json": "{}",
    "tsconfig.json": configured({}),
    "lib/state.ts": STATE.replace(".context<{ model: BaseChatModel }>()", ""),
    "specs/agent.mts": `import { FakeListChatModel } from "@langchain/core/utils/testing";
      import { toolAgent } from "graphc/langchain";
      import { pay, S } from "../lib/state.js";
      export default toolAgent(S, { tools: [pay], limit: 3, model: new FakeListChatModel({ responses: ["hi"] }) });`,
  });
  const { status, stdout, stderr } = await cli(cwd, "build");
  expect(status, stdout + stderr).toBe(0);
  expect(await tsc(cwd, "7")).toEqual([]);
});
