// Model calls in the callbacks of a schema, wherever a graph takes one.
import { check } from "graphc/compiler";
import { expect, test } from "vitest";
import { cli } from "../cli/support.js";
import { makeProject } from "../support/project.js";

const LANGCHAIN = `
import { StructuredOutputParser } from "@langchain/core/output_parsers";
import { DynamicStructuredTool, StructuredTool, tool } from "@langchain/core/tools";
import { FakeListChatModel } from "@langchain/core/utils/testing";
import { messages, stateTool, toolAgent, toolNode } from "graphc/langchain";
const model = new FakeListChatModel({ responses: [] });
const ask = async (text: string) => (await model.invoke(text)).text;`;
const AI = `
import { generateObject, generateText, jsonSchema, Output, tool, zodSchema } from "ai";
import { MockLanguageModelV3 } from "ai/test";
import { inRun, messages, stateTool, toolAgent, toolNode } from "graphc/ai";
const model = new MockLanguageModelV3();
const ask = async (prompt: string) => (await generateText({ model, prompt })).text;`;

const spec = (library: string, schema: string, graph: string) => `import { END, state, value } from "graphc";
import { z } from "zod";${library}
const S = state({ text: value(""), messages: messages() });
const polite = async (text: string) => (await ask(text)) !== "no";
${schema}
const about = { name: "send", description: "Sends" };
${graph};`;

const REFINED = "z.object({ text: z.string().refine(polite) })";
const ASKING: Record<string, string> = {
  refine: `const schema = ${REFINED};`,
  transform: "const schema = z.object({ text: z.string().transform((text) => ask(text)).pipe(z.string()) });",
  whole: "const schema = z.object({ text: z.string() }).superRefine(async ({ text }) => void (await ask(text)));",
  extended: `const schema = ${REFINED}.extend({}).describe("A text");`,
  spread: `const base = ${REFINED}; const schema = z.object({ ...base.shape });`,
  part: `const base = ${REFINED}; const schema = z.object({ text: base.shape.text });`,
  shape: `const base = ${REFINED}; const schema = z.object({}).extend(base.shape);`,
  destructured: `const { text } = ${REFINED}.shape; const schema = z.object({ text });`,
  "from-a-package":
    "declare function judgedBy(judge: typeof model): z.ZodString; const schema = z.object({ text: judgedBy(model) });",
  getter: "const schema = z.object({ get text() { return z.string().refine(polite); } });",
  "in-a-table":
    "const all = new Map([[1, z.string().refine(polite)]]); const schema = z.object({ text: all.get(1)! });",
  "from-entries":
    'const schema = z.object(Object.fromEntries(["text"].map((key) => [key, z.string().refine(polite)])) as { text: z.ZodString });',
  method:
    "class Judge { test(text: string) { return polite(text); } } const judge = new Judge(); const schema = z.object({ text: z.string().refine(judge.test.bind(judge)) });",
  "held-by-this":
    "class Judge { constructor(private test: typeof polite) {} text() { return z.string().refine((text) => this.test(text)); } } const schema = z.object({ text: new Judge(polite).text() });",
  lazy: "const text = z.string().refine(polite); const schema = z.object({ text: z.lazy(() => text) });",
  factory:
    "const make = (test: typeof polite) => z.object({ text: z.string().refine((text) => test(text)) }); const schema = make(polite);",
  reassigned: "let schema = z.object({ text: z.string() }); schema = schema.refine(({ text }) => polite(text));",
  "reassigned-part":
    "let text = z.string(); text = text.refine(polite); const schema = z.object({ text: text.min(1) });",
};
const ORDINARY: Record<string, string> = {
  plain:
    "const schema = z.object({ text: z.string().refine(async (text) => text !== '').transform((text) => text.trim()) });",
  "names-a-model":
    "const models = { model }; const schema = z.object({ text: z.string().refine((text) => text in models) });",
  "keys-of-callers": "const schema = z.object({ text: z.enum(Object.keys({ polite })) });",
};

const node = (body: string, top = "") =>
  `${top} export default S.graph({ start: "a", nodes: { a: async (s, run) => { ${body}; } }, edges: { a: END } })`;
const agent = (options: string, top = "") =>
  `${top} export default toolAgent(S, { model, limit: { max: 2, else: END }, ${options} })`;
const withInput = (rest = "") =>
  `S.graph({ inputSchema: schema, start: "a", nodes: { a: async () => void (await ask("q")) }, edges: { a: END }, ${rest} })`;
const around = (child: string, rest = "") =>
  `const child = ${child}; export default S.graph({ start: "a", nodes: { a: { graph: child } }, edges: { a: END }, ${rest} })`;
const sdk = (call: string, options: string, top = "") =>
  node(`await ${call}({ model: inRun(run, model), prompt: "q", ${options} })`, top);
const TOOL = 'tool(() => "sent", { ...about, schema })';
const SDK_TOOL = 'tool({ inputSchema: schema, execute: () => "sent" })';

/** With the calls that each makes beside those of its schema. */
const USES: Record<string, [library: string, calls: number, graph: string]> = {
  tool: [LANGCHAIN, 2, agent(`tools: [${TOOL}]`)],
  input: [LANGCHAIN, 1, `export default ${withInput()}`],
  "sdk-tool": [AI, 2, agent(`tools: { send: ${SDK_TOOL} }`)],
  structured: [LANGCHAIN, 1, node('await model.withStructuredOutput(schema).invoke("q")')],
  "state-tool": [LANGCHAIN, 2, agent('tools: [stateTool(S, { ...about, schema }, () => "sent")]')],
  "dynamic-tool": [
    LANGCHAIN,
    2,
    agent('tools: [new DynamicStructuredTool({ ...about, schema, func: async () => "sent" })]'),
  ],
  "tool-class": [
    LANGCHAIN,
    2,
    agent(
      "tools: [new Send()]",
      'class Send extends StructuredTool { name = "send"; description = ""; schema = schema; async _call() { return "sent"; } }',
    ),
  ],
  "tool-class-invoked": [
    LANGCHAIN,
    0,
    node(
      "await new Send().invoke(s)",
      'class Send extends StructuredTool { name = "send"; description = ""; schema = schema; async _call() { return "sent"; } }',
    ),
  ],
  "tool-invoked": [LANGCHAIN, 0, node("await send.invoke(s)", `const send = ${TOOL};`)],
  "as-tool": [
    LANGCHAIN,
    1,
    node("await send.invoke(s as never)", "const send = model.asTool({ ...about, schema: schema as never });"),
  ],
  response: [LANGCHAIN, 2, agent("tools: [], response: schema")],
  "structured-at-load": [
    LANGCHAIN,
    1,
    node('await typed.invoke("q")', "const typed = model.withStructuredOutput(schema);"),
  ],
  parser: [
    LANGCHAIN,
    1,
    node('await chain.invoke("q")', "const chain = model.pipe(StructuredOutputParser.fromZodSchema(schema));"),
  ],
  answer: [LANGCHAIN, 0, node('run.interrupt("Send?", schema)')],
  parsed: [LANGCHAIN, 0, node("await schema.parseAsync(s)")],
  subgraph: [LANGCHAIN, 1, around(withInput())],
  called: [LANGCHAIN, 1, node("await run.call(child, { text: s.text })", `const child = ${withInput()};`)],
  "agent-input": [LANGCHAIN, 2, agent("tools: [], inputSchema: schema")],
  "sdk-state-tool": [
    AI,
    2,
    agent('tools: { send: stateTool(S, { description: "", inputSchema: schema }, () => "sent") }'),
  ],
  "sdk-response": [AI, 2, agent("tools: {}, response: schema")],
  "sdk-own-loop": [AI, 1, sdk("generateText", "tools: { send }", `const send = ${SDK_TOOL};`)],
  "sdk-object": [AI, 1, sdk("generateObject", "schema")],
  "sdk-output": [AI, 1, sdk("generateText", "output", "const output = Output.object({ schema: zodSchema(schema) });")],
};

const cases = Object.entries(USES).flatMap(([use, [library, calls, graph]], at) => {
  // Every way to write a schema is tried with the first few uses.
  const some = (all: Record<string, string>, count: number) => Object.entries(all).slice(0, at < 4 ? undefined : count);
  return [
    ...some(ASKING, 1).map(([name, schema]) => [`${use}-${name}`, null, spec(library, schema, graph)] as const),
    ...some(ORDINARY, 1).map(([name, schema]) => [`${use}-${name}`, calls, spec(library, schema, graph)] as const),
  ];
});

const BUDGET = "budget: { calls: 3 }";
const BY_HAND = `const schema = { "~standard": { version: 1, vendor: "own", validate: async (input: unknown) => (await ask("q"), { value: input as {} }) } } as const;`;
const refined = (library: string, graph: string) => spec(library, ASKING["refine"]!, graph);
/** With whether graphc warns that the schema's calls are not metered. */
const CEILINGS: Record<string, [calls: number | null, warns: boolean, text: string]> = {
  "no-budget": [null, true, refined(LANGCHAIN, `export default ${withInput()}`)],
  "own-budget": [null, true, refined(LANGCHAIN, `export default ${withInput(BUDGET)}`)],
  "by-hand": [null, true, spec(LANGCHAIN, BY_HAND, `export default ${withInput(BUDGET)}`)],
  "budget-of-a-subgraph": [null, true, refined(LANGCHAIN, around(withInput(BUDGET)))],
  "budget-around": [null, true, refined(LANGCHAIN, around(withInput(), BUDGET))],
  "budget-over-a-tool": [3, false, refined(LANGCHAIN, agent(`tools: [${TOOL}], ${BUDGET}`))],
  "bare-model-in-a-tool": [null, true, refined(AI, agent(`tools: { send: ${SDK_TOOL} }, ${BUDGET}`))],
  "bare-model-in-a-response": [null, true, refined(AI, agent(`tools: {}, response: schema, ${BUDGET}`))],
  "tool-that-is-only-described": [
    1,
    false,
    refined(LANGCHAIN, node('await model.bindTools([send]).invoke("q")', `const send = ${TOOL};`)),
  ],
};

const texts = [...cases, ...Object.entries(CEILINGS).map(([name, [calls, , text]]) => [name, calls, text] as const)];
const cwd = makeProject(Object.fromEntries(texts.map(([name, , text]) => [`specs/${name}.ts`, text])));
const report = await check("specs", { cwd });
const foundIn = (name: string) => report.diagnostics.filter(({ file }) => file === `specs/${name}.ts`);

test.each(texts)("%s", (name, calls) => {
  const faults = foundIn(name).filter(({ code }) => code !== "unmetered-model" || calls !== null);
  expect(faults.map(({ message }) => message)).toEqual([]);
  expect(report.graphs.find((graph) => graph.name === name)!.cost!.calls).toBe(calls);
});

test.each(Object.entries(CEILINGS))("the warning for %s", (name, [, warns]) => {
  expect(foundIn(name)).toMatchObject(warns ? [{ code: "unmetered-model", severity: "warning" }] : []);
});

test("explain points at the inputSchema, and offers no budget for it", async () => {
  const { stdout } = await cli(cwd, "explain", "specs/no-budget.ts");
  expect(stdout).toMatch(/`inputSchema` that can call a model.*no-budget.ts:13\)\n.*first node\n/);
});
