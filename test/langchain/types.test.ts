// The types of agents, in specs and in their modules.
import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { buildGraphs, writeFiles } from "../support/project.js";
import { STRICT, tsc, TYPESCRIPTS } from "../support/tsc.js";
import { IMPORTS } from "./support.js";

const TOOLS = `${IMPORTS} import type { Tool } from "graphc/langchain";
  const S = state({ messages: messages() }).context<{ model: BaseChatModel; tools: Tool[] }>();
  const named = { name: "t", description: "t", schema: z.object({ n: z.number() }) };
  const plain = tool(({ n }) => n + 1, named);
  const asking = () => stateTool(S, named, ({ n }, _s, run) => run.interrupt<string>(n + 1));`;
const agent = (before: string, tools: string) =>
  `${TOOLS} ${before} export default toolAgent(S, { limit: 2, tools: ${tools} });`;

const PAUSING = {
  pushed: agent("const all: Tool[] = [plain]; if (Date.now() > 0) all.push(asking());", "all"),
  table: agent("const all: Record<string, Tool> = { plain, asking: asking() };", "Object.values(all)"),
  late: agent("let all: Promise<Tool[]> | undefined; const load = async () => [asking()];", "() => (all ??= load())"),
  registry: agent(
    `class Registry {
      private all = new Map<string, Tool>();
      add(one: Tool) { this.all.set(one.name, one); }
      list() { return [...this.all.values()]; }
    }
    const registry = new Registry();
    registry.add(asking());`,
    "registry.list()",
  ),
};
const OTHERS = {
  apart: agent(
    "const all = new Map<string, Tool>([['a', plain]]); export const other = asking();",
    "[...all.values()]",
  ),
  given: agent("export const other = asking();", "({ context }) => context.tools"),
  picked: `${TOOLS} export default toolAgent(state({ messages: messages() }).context<{ big: BaseChatModel }>(),
    { limit: 2, tools: [plain], model: ({ context }) => context.big, prompt: (s) => s.messages.slice(-5) });`,
  made: `${TOOLS} declare const make: () => BaseChatModel; const prompt = process.env["PROMPT"];
    export default toolAgent({ limit: 2, tools: [plain], model: () => make(), prompt, retry: undefined,
      migrate: { nodes: { agent: "model" } }, inputSchema: z.object({ messages: z.string() }) });`,
};
const { folder } = await buildGraphs({ ...PAUSING, ...OTHERS });

test("a result can be paused just where a tool can pause, however the list is put together", () => {
  const pauses = (name: string) =>
    fs.readFileSync(path.join(folder, `generated/${name}.ts`), "utf8").includes("MayPause<");
  expect(Object.keys({ ...PAUSING, ...OTHERS }).filter(pauses)).toEqual(Object.keys(PAUSING));
});

test.each(Object.keys(TYPESCRIPTS))("TypeScript %s types the inline functions of agents", async (version) => {
  writeFiles(folder, {
    "use.ts": 'import made from "./generated/made.js"; await made.invoke({ messages: "needs no context" });',
    "tsconfig.json": JSON.stringify({
      compilerOptions: { ...STRICT, exactOptionalPropertyTypes: true, types: ["node"] },
    }),
  });
  expect(await tsc(folder, version)).toEqual([]);
});
