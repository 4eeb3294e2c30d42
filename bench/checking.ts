// A check with no cache against TypeScript 7's own `tsc` on the same files, and an import. Each figure is a whole process.
import fs from "node:fs";
import path from "node:path";
import { addSpecs } from "./daily.js";
import { figure, inFolder } from "./measure.js";
import { CLI, makeProject, ROOT, timeCommands, TSC } from "./processes.js";
import { goal, table } from "./tables.js";

/** Three small specs on LangChain, with the helper that one of them imports. */
const THREE = ["assistant.ts", "retrieval.ts", "review-chain.ts", "support/roles.ts"];

/** Its loop has no bound, so the import must check its own spec again after mending that. */
const LANGGRAPH = `import { AIMessage } from "@langchain/core/messages";
import { tool } from "@langchain/core/tools";
import { END, MessagesAnnotation, START, StateGraph } from "@langchain/langgraph";
import { ToolNode } from "@langchain/langgraph/prebuilt";
import { ChatOpenAI } from "@langchain/openai";
import { z } from "zod";

const tools = [tool(({ city }) => \`Rain in \${city}\`, { name: "weather", schema: z.object({ city: z.string() }) })];
const model = new ChatOpenAI({ model: "gpt-4o" }).bindTools(tools);

export const graph = new StateGraph(MessagesAnnotation)
  .addNode("agent", async (state) => ({ messages: [await model.invoke(state.messages)] }))
  .addNode("tools", new ToolNode(tools))
  .addEdge(START, "agent")
  .addConditionalEdges("agent", (state) => ((state.messages.at(-1) as AIMessage).tool_calls?.length ? "tools" : END))
  .addEdge("tools", "agent")
  .compile();
`;

function coldCheck(cwd: string, what: string, rounds: number): string[] {
  const before = (): void => fs.rmSync(path.join(cwd, "node_modules/.cache"), { recursive: true, force: true });
  const [tsc = 0, check = 0] = timeCommands(cwd, rounds, { tsc: [TSC], check: [CLI, "check"] }, { before });
  return [
    what,
    figure(check / 1000, "s"),
    figure(tsc / 1000, "s"),
    goal({ what: "÷ tsc", value: check / tsc, atMost: 2.5 }),
  ];
}

function importing(cwd: string): string[] {
  fs.writeFileSync(path.join(cwd, "agent.ts"), LANGGRAPH);
  const before = (): void => fs.rmSync(path.join(cwd, "specs"), { recursive: true, force: true });
  const [time = 0] = timeCommands(cwd, 3, { import: [CLI, "import", "agent.ts"] }, { before });
  return [
    "`import` of a LangGraph.js tool agent",
    figure(time / 1000, "s"),
    "",
    goal({ what: "seconds", value: time / 1000, atMost: 5 }),
  ];
}

export function checking(): Promise<void> {
  return inFolder(async (folder) => {
    const [three, hundred, imported] = ["three", "hundred", "imported"].map((name) => path.join(folder, name));
    for (const cwd of [three, hundred, imported]) makeProject(cwd!);
    for (const name of THREE) fs.cpSync(path.join(ROOT, "specs", name), path.join(three!, "specs", name));
    addSpecs(hundred!, 100);
    await table("checking", [
      ["With no cache", "graphc", "`tsc` 7", "Target"],
      coldCheck(three!, "`check` of 3 small specs on LangChain", 7),
      coldCheck(hundred!, "`check` of 100 specs", 3),
      importing(imported!),
    ]);
  });
}
