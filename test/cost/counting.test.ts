// The model calls of one node, by the form of its code.
import { check } from "graphc/compiler";
import { expect, test } from "vitest";
import { makeProject } from "../support/project.js";

const HELPERS = `
import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { StringOutputParser } from "@langchain/core/output_parsers";
import { ChatPromptTemplate } from "@langchain/core/prompts";
import { FakeListChatModel } from "@langchain/core/utils/testing";
export const own = new FakeListChatModel({ responses: [] });
export const prompt = ChatPromptTemplate.fromTemplate<any>("{q}");
export const parser = new StringOutputParser();
export const chain = prompt.pipe(own).pipe(parser);
export const TOPICS = ["a", "b", "c"];
export const SETTINGS = { rounds: 15 };
export const twice = async (m: BaseChatModel) => (await m.invoke((await m.invoke("a")).text)).text;
export async function retrying<T>(most: number, work: () => Promise<T>): Promise<T> {
  for (let attempt = 1; attempt < most; attempt++) try { return await work(); } catch {}
  return work();
}
export class Writer {
  constructor(private readonly model: BaseChatModel) {}
  async draft() { await this.model.invoke("a"); return this.polish(); }
  polish() { return this.model.invoke("b"); }
  name() { return "writer".toUpperCase(); }
}
export class Mine extends FakeListChatModel {}
export const depth = (x: unknown): number => (Array.isArray(x) ? 1 + Math.max(...x.map(depth)) : 0);
export declare function elsewhere(...args: unknown[]): Promise<string>;
export declare function makeAgent(options: { llm: BaseChatModel }): { ask(q: string): Promise<string> };
`;

const spec = (body: string, top = "") => `
import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
import type { BaseLLM } from "@langchain/core/language_models/llms";
import { AIMessage, HumanMessage, trimMessages } from "@langchain/core/messages";
import type { BaseRetriever } from "@langchain/core/retrievers";
import { Runnable, RunnableBranch, RunnableLambda, RunnableMap, RunnablePassthrough, RunnableSequence } from "@langchain/core/runnables";
import { tool } from "@langchain/core/tools";
import { END, state, value } from "graphc";
import { z } from "zod";
import { chain, depth, elsewhere, makeAgent, Mine, own, parser, prompt, retrying, SETTINGS, TOPICS, twice, Writer } from "../helpers.js";
type Context = {
  model: BaseChatModel; llm: BaseLLM; some: Runnable; writer: Writer; retriever: BaseRetriever; flag: boolean;
  models: Record<string, BaseChatModel>; narrow: Pick<BaseChatModel, "invoke">; fake: { model: { invoke(q: string): Promise<string> } };
};
${top}
export default state({ pages: value<string[]>([]), n: value(0) }).context<Context>().graph({
  start: "a",
  nodes: { a: async (s, run) => { const { context } = run; const m = context.model; ${body} } },
  edges: { a: END },
});`;

const M = 'await m.invoke("q")';
const BODIES: Record<string, [calls: number | null, body: string, top?: string]> = {
  none: [0, "await m.getNumTokens('x'); new HumanMessage('x'); await prompt.invoke({}); await parser.invoke('x');"],
  "named-like-one": [0, "const { model } = context.fake; await model.invoke('q');"],
  "under-another-name": [1, "const zebra = context.model; await zebra.invoke('q');"],
  "text-model": [1, "await context.llm.invoke('q');"],
  narrowed: [1, "await context.narrow.invoke('q');"],
  "cast-away": [1, "await (m as any).invoke('q');"],
  "by-key": [2, "await context.models[s.pages[0]!]!.invoke('q'); await m['invoke']('q');"],
  subclass: [1, "await new Mine({ responses: [] }).invoke('q');"],
  stream: [
    2,
    "for await (const _ of await m.stream('q')); for await (const _ of m.streamEvents('q', { version: 'v2' }));",
  ],
  "bound-method": [2, "const ask = m.invoke.bind(m); await ask('q'); await m.invoke.call(m, 'q');"],
  helper: [3, `await twice(m); ${M};`],
  branches: [3, `if (context.flag) { ${M}; ${M}; } else ${M}; ${M};`],
  "one-test-twice": [1, `const { flag } = context; if (flag) ${M}; if (!flag) ${M};`],
  switched: [2, `switch (s.n) { case 1: ${M}; case 2: ${M}; break; default: ${M}; }`],
  "early-return": [2, `if (context.flag) { ${M}; return; } ${M}; ${M};`],
  "then-throws": [2, `if (context.flag) { ${M}; ${M}; throw new Error(); } ${M};`],
  caught: [3, `try { ${M}; } catch { ${M}; } finally { ${M}; }`],
  "caught-late": [2, `try { await elsewhere(); try { ${M}; } catch {} s.pages[0]!.length; } catch { ${M}; }`],
  "promise-catch": [3, "await m.invoke('q').then(() => m.invoke('q')).catch(() => m.invoke('q'));"],
  together: [2, "await Promise.all([m.invoke('a'), m.invoke('b')]);"],
  raced: [2, "await Promise.race([m.invoke('a'), m.invoke('b')]);"],
  once: [1, "await run.once('k', async () => (await m.invoke('q')).text);"],
  generator: [2, `async function* parts() { yield ${M}; yield ${M}; } for await (const _ of parts());`],

  "short-for": [3, `for (let i = 0; i < 3; i++) ${M};`],
  "long-for": [101, `for (let i = 0; i < 100; i++) ${M}; ${M};`],
  "inclusive-for": [21, `for (let i = 0; i <= 40; i += 2) ${M};`],
  countdown: [30, `for (let i = 30; i > 0; i--) ${M};`],
  "nested-for": [12, `for (let i = 0; i < 3; i++) for (let j = 0; j < 4; j++) ${M};`],
  "by-setting": [15, `for (let i = 0; i < SETTINGS.rounds; i++) ${M};`],
  clamped: [20, `for (let i = 0; i < Math.min(s.pages.length, 20); i++) ${M};`],
  "until-good": [5, `let ok = false; for (let i = 0; i < 5 && !ok; i++) ok = (${M}).text === "ok";`],
  "counted-while": [4, `let n = 0; while (n < 4) { if ((${M}).text) break; n++; }`],
  "count-in-test": [4, `let n = 0; while (n++ < 4) ${M};`],
  "counted-do": [4, `let n = 0; do { ${M}; n += 1; } while (n < 4);`],
  "leaves-dearer": [21, `for (let i = 0; i < 20; i++) if ((${M}).text) { ${M}; break; }`],
  "only-on-leaving": [1, `for (const page of s.pages) if (page) { ${M}; break; }`],
  "retry-helper": [20, "await retrying(20, () => m.invoke('q'));"],
  "over-constants": [6, `for (const _ of TOPICS) ${M}; await Promise.all(TOPICS.map((t) => m.invoke(t)));`],
  "over-entries": [3, `for (const _ of TOPICS.entries()) ${M};`],
  "over-a-slice": [
    10,
    `for (const _ of s.pages.slice(0, 5)) ${M}; await Promise.all(s.pages.slice(0, 5).map((p) => m.invoke(p)));`,
  ],
  "from-a-length": [100, "await Promise.all(Array.from({ length: 100 }, () => m.invoke('q')));"],
  "spread-array": [7, "await Promise.all([...Array(3)].map(() => m.invoke('q'))); await m.batch(Array(4).fill('q'));"],
  "over-the-state": [null, `for (const _ of s.pages) ${M};`],
  "to-the-state": [null, `for (let i = 0; i < s.n; i++) ${M};`],
  "while-it-says": [null, `while ((${M}).text);`],
  "count-skipped": [null, `let n = 0; while (n < 4) { if ((${M}).text) continue; n++; }`],
  "count-sometimes": [null, `let n = 0; while (n < 4) if ((${M}).text) n++;`],
  "count-set-back": [null, `for (let i = 0; i < 20; i++) if ((${M}).text) i = 0;`],
  "end-moves": [null, `let end = 20; for (let i = 0; i < end; i++) if ((${M}).text) end++;`],
  "list-grows": [null, `const all = ["a"]; for (const _ of all) all.push((${M}).text);`],
  "list-grows-under-index": [null, `const all = ["a"]; for (let i = 0; i < all.length; i++) all.push((${M}).text);`],
  recursion: [null, `const again = async (): Promise<void> => { if ((${M}).text) await again(); }; await again();`],
  "deep-in-recursion": [
    null,
    `const down = async (n: number): Promise<void> => { if (n === 9) ${M}; else await down(n + 1); }; await down(0);`,
  ],
  "beside-recursion": [1, `depth(s.pages); ${M};`],

  batch: [5, "await m.batch(['a', 'b']); await m.generate(TOPICS.map((t) => [t]));"],
  "batch-of-the-state": [null, "await m.batch(s.pages);"],
  bound: [
    3,
    "await m.bindTools!([]).invoke('q'); await m.withConfig({}).invoke('q'); await m.withStructuredOutput(z.object({})).invoke('q');",
  ],
  piped: [3, "await chain.invoke({}); await prompt.pipe(m).pipe(parser).pipe(m).invoke({});"],
  "piped-with-no-model": [0, "await prompt.pipe((value) => value.toString()).pipe(parser).invoke({});"],
  "piped-batch": [4, "await chain.pipe(m).batch([{}, {}]);"],
  sequence: [
    1,
    "await RunnableSequence.from([{ q: new RunnablePassthrough(), docs: context.retriever }, prompt, m, parser]).invoke('q');",
  ],
  map: [2, "await RunnableMap.from({ a: chain, b: chain }).invoke({});"],
  assigned: [2, "await RunnablePassthrough.assign({ a: chain }).assign({ b: chain }).invoke({});"],
  branch: [2, "await RunnableBranch.from<any, any>([[() => true, chain.pipe(m)], chain]).invoke({});"],
  lambda: [2, "await RunnableLambda.from(() => twice(m)).invoke('q');"],
  "lambda-never-used": [0, "RunnableLambda.from(() => m.invoke('q'));"],
  "lambda-gives-a-chain": [1, "await RunnableLambda.from(() => chain).invoke({});"],
  retried: [5, "await m.withRetry().invoke('q'); await m.withRetry({ stopAfterAttempt: 2 }).invoke('q');"],
  "retried-by-the-state": [null, "await m.withRetry({ stopAfterAttempt: s.n }).invoke('q');"],
  fallbacks: [3, "await m.withFallbacks([own, own]).invoke('q');"],
  "tool-by-hand": [
    2,
    "await asking.invoke({});",
    "const asking = tool(() => twice(own), { name: 'a', schema: z.object({}) });",
  ],
  retriever: [0, "await context.retriever.invoke('q');"],
  trimming: [0, "await trimMessages([new AIMessage('a')], { maxTokens: 9, tokenCounter: m });"],
  "unknown-make": [null, "await context.some.invoke('q');"],
  "piped-to-unknown": [null, "await m.pipe(context.some).invoke('q');"],

  assumed: [0, "await elsewhere(s.pages);"],
  handed: [null, "await elsewhere(m);"],
  "handed-in-an-object": [null, "await elsewhere({ deep: [m.bindTools!([])] });"],
  "handed-in-the-context": [null, "await elsewhere(context);"],
  "handed-in-the-run": [null, "await elsewhere(run);"],
  "handed-at-load": [null, "await agent.ask('q');", "const agent = makeAgent({ llm: own });"],
  callback: [null, "await elsewhere(() => m.invoke('q'));"],
  "callback-of-a-module": [null, "await elsewhere(hooks);", "const hooks = { ask: () => own.invoke('q') };"],
  "class-in-the-context": [2, "await context.writer.draft(); context.writer.name();"],
  "class-made-here": [2, "await new Writer(m).draft();"],
  reassigned: [
    null,
    "await ask();",
    "let ask = async (): Promise<unknown> => 1; export const use = () => { ask = () => own.invoke('q'); };",
  ],
  tagged: [null, "await ask`q`;", "const ask = (_: TemplateStringsArray) => own.invoke('q');"],

  spend: [
    2,
    "for (const _ of [1, 2]) await run.spend('m', () => elsewhere('q'), () => ({ inputTokens: 1, outputTokens: 1 }));",
  ],
  "spend-in-a-loop": [
    null,
    "const { spend } = run; while (await spend('m', () => elsewhere('q'), () => ({ inputTokens: 1, outputTokens: 1 })));",
  ],
};

const files = Object.entries(BODIES).map(([name, [, body, top]]) => [`specs/${name}.ts`, spec(body, top)]);
const report = await check("specs", { cwd: makeProject({ "helpers.ts": HELPERS, ...Object.fromEntries(files) }) });

test.each(Object.entries(BODIES))("%s", (name, [calls]) => {
  expect(report.diagnostics.filter(({ file }) => file === `specs/${name}.ts`).map(({ message }) => message)).toEqual(
    [],
  );
  expect(report.graphs.find((graph) => graph.name === name)!.cost).toEqual({ calls, byNode: { a: calls } });
});
