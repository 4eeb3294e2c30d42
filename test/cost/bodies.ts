// Checks a table of node bodies in one project, and holds each to its count of model calls.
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

export const M = 'await m.invoke("q")';

export type Bodies = Record<
  string,
  [calls: number | null, body: string, top?: string, inner?: Record<string, number | null>]
>;

export async function testBodies(bodies: Bodies) {
  const files = Object.entries(bodies).map(([name, [, body, top]]) => [`specs/${name}.ts`, spec(body, top)]);
  const report = await check("specs", { cwd: makeProject({ "helpers.ts": HELPERS, ...Object.fromEntries(files) }) });

  test.each(Object.entries(bodies))("%s", (name, [calls, , , inner]) => {
    expect(report.diagnostics.filter(({ file }) => file === `specs/${name}.ts`).map(({ message }) => message)).toEqual(
      [],
    );
    expect(report.graphs.find((graph) => graph.name === name)!.cost).toEqual({ calls, byNode: { a: calls, ...inner } });
  });
}
