import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { calcPrice } from "@pydantic/genai-prices";
import { buildSync } from "esbuild";
import { expect, test } from "vitest";
import { startModelCall } from "../../dist/runtime/usage/index.js";
import { failure, on } from "../runtime/support.js";
import { buildGraphs, temporaryFolder, writeFiles } from "../support/project.js";
import { build, fakeModel } from "./support.js";

const { graphs, folder } = await build("chain", "reading");
const TOKENS = { inputTokens: 1000, outputTokens: 100 };
const listed = (model: string, more = {}) =>
  calcPrice({ input_tokens: 1000, output_tokens: 100, ...more }, model)!.total_price;

/** The price of one call that an integration reports. */
async function usdOf(model: object, result: object = {}, options = {}) {
  let usd: unknown;
  const hook = async (run: any) => (await startModelCall(run, model as any)).finish({ tokens: TOKENS, ...result });
  await graphs.chain.invoke({}, on(hook, { onUsage: (event: any) => (usd = event.usd), ...options }));
  return usd;
}

test.each([
  ["gpt-4o-2024-08-06", undefined, "gpt-4o"],
  ["openai/gpt-5", undefined, "gpt-5"],
  ["anthropic:claude-sonnet-4-5", undefined, "claude-sonnet-4-5"],
  ["models/gemini-2.5-pro", undefined, "gemini-2.5-pro"],
  ["claude-sonnet-4-5", "openai", "claude-sonnet-4-5"],
  ["gpt-4o", "MyOwnModel", "gpt-4o"],
])("%s from %s has the price of %s", async (name, provider, known) => {
  expect(await usdOf({ name, provider })).toBeCloseTo(listed(known), 10);
});

test("a model that is unknown, or served locally, has no price", async () => {
  expect(await usdOf({ name: "mine" })).toBeNull();
  expect(await usdOf({ name: "deepseek-r1:8b", provider: "ollama" })).toBeNull();
  expect(await usdOf({ name: "gpt-4o", provider: "anthropic" })).toBeNull();
  expect(await usdOf({ name: "constructor" }, {}, { prices: {} })).toBeNull();
});

test("cached tokens are priced as such, unless they do not fit in the input", async () => {
  const name = "claude-sonnet-4-5";
  const tokens = { ...TOKENS, cacheReadTokens: 600, cacheWriteTokens: 200 };
  expect(await usdOf({ name }, { tokens })).toBeCloseTo(
    listed(name, { cache_read_tokens: 600, cache_write_tokens: 200 }),
    10,
  );
  expect(await usdOf({ name }, { tokens: { ...TOKENS, cacheReadTokens: 2000 } })).toBeCloseTo(listed(name), 10);
  const prices = { [name]: { input: 10, output: 20, cacheRead: 1 } };
  expect(await usdOf({ name }, { tokens }, { prices })).toBe(0.0066);
});

test("the caller's price overrides a default, though the reply names a dated model", async () => {
  const options = { prices: { "gpt-4o": { input: 1, output: 2 } } };
  expect(await usdOf({ name: "gpt-4o" }, { model: { name: "gpt-4o-2024-08-06" } }, options)).toBe(0.0012);
  expect(await usdOf({ name: "openai/gpt-4o" }, {}, options)).toBe(0.0012);
});

test("under usd, a model with no price is refused before its request, or if it has no name yet, after", async () => {
  const [model, options] = [fakeModel(), { budget: { usd: 1 } }];
  const { code, message } = await failure(
    graphs.chain.invoke(
      {},
      on((run) => model.ask(run), options),
    ),
  );
  expect([code, model.requests]).toEqual(["budget", 0]);
  expect(message).toBe(
    '"a" may not call "fake" under a budget in usd: it has no price; give it one in the option prices',
  );
  expect(await usdOf({}, { model: { name: "gpt-4o" } }, options)).toBeCloseTo(listed("gpt-4o"), 10);
  expect((await failure(usdOf({}, {}, options))).code).toBe("budget");
});

const MAIN = `
  import chain from "./generated/chain.js";
  import reading from "./generated/reading.js";
  const on = (run) => run.spend("gpt-4o", () => {}, () => (${JSON.stringify(TOKENS)}));
  const [name, options] = JSON.parse(process.argv[2]);
  const result = await { chain, reading }[name].invoke({}, { context: { on }, ...options }).catch((error) => error);
  console.log(JSON.stringify(result.message ?? result.log));`;

const HOOKS = `
  import fs from "node:fs";
  export const resolve = (name, context, next) => (name.includes("genai-prices") && fs.writeSync(1, "loaded "), next(name, context));`;

writeFiles(folder, {
  "main.js": MAIN,
  "hooks.js": HOOKS,
  "register.js": 'import { register } from "node:module"; register("./hooks.js", import.meta.url);',
});
const node = (cwd: string, files: string[], ...given: unknown[]) =>
  execFileSync(process.execPath, [...files, JSON.stringify(given)], { cwd, encoding: "utf8" }).trim();

test("the default prices are loaded only when money is asked for", () => {
  const files = ["--import", "./register.js", "main.js"];
  expect(node(folder, files, "chain", { budget: { tokens: 1e6 } })).toBe('["a","b"]');
  expect(node(folder, files, "chain", { budget: { usd: 1 } })).toBe('loaded ["a","b"]');
  expect(node(folder, files, "reading", {})).toBe(`loaded ["a","${Number(listed("gpt-4o").toFixed(12))}"]`);
});

test("a bundle of run.spend holds no prices and no LangChain, and says so if it needs a price that it cannot load", async () => {
  const spending = `export default state({ n: sum() }).context<{ ask(): Promise<number> }>().graph({ budget: {}, start: "a", edges: { a: END },
    nodes: { a: async (_, run) => ({ n: await run.spend("gpt-4o", () => run.context.ask(), (n) => ({ inputTokens: n, outputTokens: 0 })) }) } });`;
  const main = `import graph from "./generated/spending.js";
    const result = await graph.invoke({}, { context: { ask: async () => 7 }, ...JSON.parse(process.argv[2])[0] }).catch((error) => error);
    console.log(result.message ?? result.n);`;
  const project = await buildGraphs({ spending }, { "main.js": main });
  const cwd = temporaryFolder();
  const outfile = path.join(cwd, "bundle.mjs");
  const entryPoints = [path.join(project.folder, "main.js")];
  buildSync({ entryPoints, bundle: true, format: "esm", platform: "neutral", outfile });
  expect(fs.readFileSync(outfile, "utf8")).not.toMatch(/claude|@langchain/);
  const budget = { usd: 1 };
  expect(node(cwd, [outfile], { budget })).toContain("since @pydantic/genai-prices did not load");
  expect(node(cwd, [outfile], { budget, prices: { "gpt-4o": { input: 1, output: 1 } } })).toBe("7");
});
