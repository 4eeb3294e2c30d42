import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { z } from "zod";
import { CALENDAR } from "../../../specs/support/mcp.js";
import { makeProject, ROOT } from "../../support/project.js";
import { calling } from "./bench.js";
import type { Driver, Stored } from "./driver.js";
import { agentSuite } from "./index.js";

/** One major version of the AI SDK: the folder that has it, and what goes with it. */
interface Packages {
  ai: string;
  major: number;
  createOpenAI: (settings: object) => any;
  createAnthropic: (settings: object) => any;
  createMCPClient: (settings: any) => Promise<any>;
  Transport: new (server: any) => unknown;
}

/** Node looks for `ai` from where graphc really is, so a link to this checkout would find the checkout's own. */
function projectWith(ai: string, files: Record<string, string>): string {
  const folder = makeProject(files);
  const installed = (name: string) => path.join(folder, "node_modules", name);
  for (const name of ["graphc", "ai", "@ai-sdk", "@langchain"]) fs.unlinkSync(installed(name));
  for (const name of ["package.json", "dist/runtime"])
    fs.cpSync(path.join(ROOT, name), installed(`graphc/${name}`), { recursive: true });
  for (const [name, real] of Object.entries({ ai, "@pydantic": "@pydantic", "@photostructure": "@photostructure" }))
    fs.symlinkSync(fs.realpathSync(path.join(ROOT, "node_modules", real)), installed(name));
  return folder;
}

function textOf(part: any): string {
  if (part.type === "text") return part.text;
  return part.type === "image" || part.type === "file" ? "[image]" : "";
}

function resultOf({ output: { type, value, reason } }: any): Stored {
  const text = type === "content" ? value.map(textOf).join("") : (reason ?? value);
  return {
    role: "tool",
    text: typeof text === "string" ? text : JSON.stringify(text),
    isError: /error|denied/.test(type),
  };
}

function driverFor({ ai, createOpenAI, createAnthropic, createMCPClient, Transport }: Packages): Driver {
  const at = (url: string) => ({ baseURL: `${url}/v1`, apiKey: "none" });
  // The providers warn of each request that they know no limit on the output of a made-up model.
  Object.assign(globalThis, { AI_SDK_LOG_WARNINGS: false });
  return {
    project: (files) => projectWith(ai, files),
    imports: `import { tool, type LanguageModel as Model, type ToolSet } from "ai";
      import { messages, stateTool, toolAgent, toolNode } from "graphc/ai";`,
    tool: (name, schema, fn) => `tool({ description: "${name}", inputSchema: ${schema}, execute: ${fn} })`,
    stateTool: (name, schema, fn) => `stateTool(S, { description: "${name}", inputSchema: ${schema} }, ${fn})`,
    tools: (...names) => `{ ${names.join(", ")} }`,
    models: {
      chat: (url) => createOpenAI(at(url)).chat("mock"),
      responses: (url) => createOpenAI(at(url))("mock"),
      anthropic: (url) => createAnthropic(at(url))("mock"),
    },
    options: { ai: { maxRetries: 0 } },
    read({ role, content }) {
      if (typeof content === "string") return [{ role, text: content }];
      if (role === "tool") return content.map(resultOf);
      const calls = content.flatMap(({ type, toolName: name, input: args }: any) =>
        type === "tool-call" ? { name, args } : [],
      );
      return [{ role, text: content.map(textOf).join(""), calls }];
    },
    idOf: ({ id }) => id,
    reply: (id, calls) => ({
      id,
      role: "assistant",
      content: calls.map(({ id, name, args }) => ({ type: "tool-call", toolCallId: id, toolName: name, input: args })),
    }),
    withImage: (text, base64) => ({
      role: "user",
      content: [
        { type: "text", text },
        { type: "file", mediaType: "image/png", data: new Uint8Array(Buffer.from(base64, "base64")) },
      ],
    }),
    async mcp() {
      const client = await createMCPClient({ transport: new Transport(CALENDAR) });
      return { tools: await client.tools(), close: () => client.close() };
    },
  };
}

export async function aiSuite(packages: Packages): Promise<void> {
  const { chat, ran } = await agentSuite(driverFor(packages));

  test(`graphc/ai has loaded version ${packages.major}`, async () => {
    const { send, requests } = await chat("agent", { text: "Hello." });
    await send("hi");
    expect(requests[0]!.headers["user-agent"]!.split(" ")).toContainEqual(
      expect.stringMatching(`^ai/${packages.major}\\.`),
    );
  });

  test("needsApproval means the same as approve", async () => {
    const pay = {
      inputSchema: z.object({ cents: z.coerce.number() }),
      needsApproval: ({ cents }: { cents: number }) => cents === 500,
      execute: ({ cents }: { cents: number }) => (ran.push(String(cents)), "paid"),
    };
    const asking = calling(["pay", { cents: "500" }], ["pay", { cents: 1 }]);
    const { send, answer, sent } = await chat({ graph: "borrowing", context: { tools: { pay } } }, asking, {
      text: "Done.",
    });
    expect((await send("hi")).__interrupt__).toMatchObject([{ value: { tool: "pay", args: { cents: "500" } } }]);
    await answer({ args: { cents: 5 } });
    expect([sent()[1], ran]).toEqual(['assistant: pay({"cents":5}) pay({"cents":1})', ["1", "5"]]);
  });
}
