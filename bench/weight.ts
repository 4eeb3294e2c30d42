// What a whole program costs before it does any work: bytes in a bundle, and the start of a process.
import fs from "node:fs";
import path from "node:path";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";
import { built, start } from "./contender.js";
import { answerAfter } from "./contenders/models/script.js";
import type * as Server from "./contenders/models/server.js";
import { figure, inFolder } from "./measure.js";
import { canRun } from "./peers.js";
import { env, timeCommands } from "./processes.js";
import { goal, table } from "./tables.js";

/** A bundle's CommonJS packages need this to reach Node's own modules. */
const REQUIRE =
  'import { createRequire as makeRequire } from "node:module"; const require = makeRequire(import.meta.url);';

/** The source of a program that fails on a wrong result, or nothing if it cannot run here. */
function program(imports: Record<string, string>, result: string, expected: unknown): string | undefined {
  if (!Object.values(imports).every(canRun)) return undefined;
  const lines = Object.entries(imports).map(
    ([name, module]) => `import ${name} from ${JSON.stringify(built(module))};`,
  );
  return `${lines.join("\n")}\nif (${result} !== ${JSON.stringify(expected)}) throw new Error("wrong");`;
}

/** The last three steps of the loop. */
function graphs(): Record<string, string | undefined> {
  const peer = (setUp: string): string | undefined => program({ setUp }, "(await setUp(997)()).count", 1000);
  return {
    graphc: program({ loop: "generated/loop.js" }, "(await loop.invoke({ count: 997 })).count", 1000),
    XState: peer("contenders/loop/xstate.js"),
    "LangGraph.js": peer("contenders/loop/langgraph.js"),
    Mastra: peer("peers/mastra/loop.js"),
  };
}

/** One question, which takes one call of the tool and two requests. */
function agents(): Record<string, string | undefined> {
  const agent = (setUp: string, model: string): string | undefined =>
    program({ setUp, model }, "(await setUp(model)())", answerAfter(1));
  const [ai, langchain] = ["contenders/models/ai-openai.js", "contenders/models/langchain-openai.js"];
  return {
    "the AI SDK alone": agent("contenders/agent/ai-sdk.js", ai),
    "graphc on the AI SDK": agent("contenders/agent/graphc-ai.js", ai),
    "LangChain alone, with a loop by hand": agent("contenders/agent/by-hand.js", langchain),
    "graphc on LangChain": agent("contenders/agent/graphc-langchain.js", langchain),
    "LangGraph.js": agent("contenders/agent/langgraph.js", langchain),
    Mastra: agent("peers/mastra/agent.js", "peers/mastra/openai.js"),
  };
}

/** Writes the bundle of `file` to `to`, and gives its gzipped kilobytes. */
async function bundle(file: string, to: string): Promise<number> {
  const options = {
    bundle: true,
    minify: true,
    write: false,
    format: "esm",
    platform: "node",
    legalComments: "none",
  } as const;
  const { text } = (await build({ entryPoints: [file], ...options })).outputFiles[0]!;
  const whole = text.includes("Dynamic require") ? REQUIRE + text : text;
  fs.writeFileSync(to, whole);
  return gzipSync(whole, { level: 9 }).length / 1000;
}

interface Weight {
  size: number;
  start: number;
  bundled: number;
}

async function weigh(cwd: string, programs: Record<string, string | undefined>): Promise<Record<string, Weight>> {
  const commands: Record<string, string[]> = {};
  const sizes: Record<string, number> = {};
  for (const [at, [name, source]] of Object.entries(programs).entries()) {
    if (source === undefined) continue;
    const [file, bundled] = [path.join(cwd, `${at}.mjs`), path.join(cwd, `${at}.bundle.mjs`)];
    fs.writeFileSync(file, source);
    sizes[name] = await bundle(file, bundled);
    Object.assign(commands, { [name]: [file], [`${name}, bundled`]: [bundled] });
  }
  const times = timeCommands(cwd, 41, commands, { enough: 2500 });
  const timeOf = (name: string): number => times[Object.keys(commands).indexOf(name)] ?? NaN;
  return Object.fromEntries(
    Object.keys(programs).map((name) => [
      name,
      { size: sizes[name] ?? NaN, start: timeOf(name), bundled: timeOf(`${name}, bundled`) },
    ]),
  );
}

function rowsOf(title: string, weights: Record<string, Weight>): string[][] {
  return [
    [title, "Bundle", "Start, from node_modules", "Start, from the bundle"],
    ...Object.entries(weights).map(([name, { size, start, bundled }]) => [
      name,
      figure(size, "kB"),
      figure(start, "ms"),
      figure(bundled, "ms"),
    ]),
  ];
}

export async function weight(): Promise<void> {
  const server = await start<typeof Server>("contenders/models/server.js");
  env.MODEL_URL = await server.call("listen");
  await inFolder(async (cwd) => {
    await table("weight-agent", rowsOf("A tool agent with OpenAI's provider", await weigh(cwd, agents())));
    const { empty, ...bare } = await weigh(cwd, { empty: "", ...graphs() });
    const { size, start, bundled } = bare.graphc!;
    const overEmpty = (time: number): string => goal({ what: "÷ empty", value: time / empty!.start, atMost: 1.25 });
    await table("weight-graph", [
      ...rowsOf("A bare graph", bare),
      ["an empty program", "", figure(empty!.start, "ms")],
      ["graphc's targets", goal({ what: "kB", value: size, atMost: 5 }), overEmpty(start), overEmpty(bundled)],
    ]);
  }).finally(() => server.stop());
}
