// Runnables that are made in loops, by subclasses, and of functions.
import { M, testBodies } from "./bodies.js";

await testBodies({
  "piped-in-a-long-loop": [
    null,
    'let c: Runnable = m; for (let i = 0; i < 20; i++) c = c.pipe(m); await c.invoke("q");',
  ],
  "piped-for-each-page": [null, 'let c: Runnable = m; for (const _ of s.pages) c = c.pipe(m); await c.invoke("q");'],
  "piped-by-reduce": [null, 'await s.pages.reduce<Runnable>((c) => c.pipe(m), m).invoke("q");'],
  "list-reused-after-batch": [4, 'const qs = ["a", "b"]; await m.batch(qs); await m.batch(qs);'],
  "list-walked-after-batch": [4, 'const qs = ["a", "b"]; await m.batch(qs); for (const q of qs) await m.invoke(q);'],
  "batch-in-a-loop": [40, 'const qs = ["a", "b"]; for (let i = 0; i < 20; i++) await m.batch(qs);'],
  "map-filled-by-key": [
    null,
    "const all: Record<string, Runnable> = {}; for (const p of s.pages) all[p] = chain; await RunnableMap.from(all).invoke({});",
  ],
  "retry-with-a-handler": [
    null,
    'await m.withRetry({ stopAfterAttempt: 2, onFailedAttempt: () => own.invoke("q") }).invoke("q");',
  ],
  listener: [null, 'await m.withListeners({ onEnd: async () => { await own.invoke("q"); } }).invoke("q");'],
  "lambda-with-a-captured-chain": [
    2,
    'const c = chain.pipe(m); await RunnableLambda.from(async () => c.invoke({})).invoke("q");',
  ],
  "lambda-with-a-captured-any": [
    2,
    'const c: any = chain.pipe(m); await RunnableLambda.from(async () => c.invoke({})).invoke("q");',
  ],
  "lambda-with-a-captured-count": [
    3,
    `const n = 3; await RunnableLambda.from(async () => { for (let i = 0; i < n; i++) ${M}; }).invoke("q");`,
  ],
  "lambda-with-a-captured-helper": [
    1,
    'const ask = () => m.invoke("q"); await RunnableLambda.from(() => ask()).invoke("q");',
  ],
  "lambda-given-a-model": [null, 'await RunnableLambda.from((x: any) => x.model.invoke("q")).invoke({ model: m });'],
  rag: [
    1,
    'await RunnableSequence.from([{ context: context.retriever.pipe((docs) => docs.map((d) => d.pageContent).join("\\n")), q: new RunnablePassthrough() }, prompt, m, parser]).invoke("q");',
  ],
  "rag-with-a-rewrite": [
    2,
    'await RunnableSequence.from([RunnablePassthrough.assign({ context: (input: any) => (input.history ? chain.pipe(context.retriever) : "") }), prompt, m]).invoke({});',
  ],
  "with-history": [
    1,
    'await new RunnableWithMessageHistory({ runnable: chain, getMessageHistory: () => new InMemoryChatMessageHistory(), inputMessagesKey: "q" }).invoke({});',
    'import { InMemoryChatMessageHistory } from "@langchain/core/chat_history"; import { RunnableWithMessageHistory } from "@langchain/core/runnables";',
  ],
  "tool-calls-by-hand": [
    1,
    'const reply = await m.bindTools!([plain]).invoke("q"); for (const call of reply.tool_calls ?? []) await plain.invoke(call);',
    'const plain = tool(() => "x", { name: "a", schema: z.object({}) });',
  ],
  "asking-tool-by-name": [
    null,
    'const reply = await m.bindTools!([asking]).invoke("q"); for (const call of reply.tool_calls ?? []) await byName[call.name]!.invoke(call);',
    'const asking = tool(() => twice(own), { name: "a", schema: z.object({}) }); const byName = Object.fromEntries([asking].map((t) => [t.name, t]));',
  ],
  "asking-tool-only-bound": [
    1,
    'await m.bindTools!([asking]).invoke("q");',
    'const asking = tool(() => twice(own), { name: "a", schema: z.object({}) });',
  ],
  "asking-tool-by-func": [
    2,
    "await asking.func({});",
    'const asking = tool(() => twice(own), { name: "a", schema: z.object({}) });',
  ],
  "real-client": [
    2,
    'const c = new ChatOpenAI({ model: "x" }); await c.withStructuredOutput(z.object({})).invoke("q"); await c.bindTools([]).invoke("q");',
    'import { ChatOpenAI } from "@langchain/openai";',
  ],
  logged: [1, `console.log(m, context); JSON.stringify(context); ${M};`],
  "piped-inside-a-holder": [
    null,
    'let held = { c: m as Runnable }; for (const _ of s.pages) held = { c: held.c.pipe(m).withConfig({}) }; await held.c.invoke("q");',
  ],
  "configured-on-each-lap": [
    1,
    'let c: Runnable = m; for (const _ of s.pages) c = c.withConfig({}); await c.invoke("q");',
  ],
  "models-filled-by-key": [
    null,
    'const all: Record<string, BaseChatModel> = {}; for (const p of s.pages) all[p] = m; await RunnableMap.from(all).invoke("q");',
  ],
  "batch-then-pushed": [null, 'const qs = ["a"]; for (const p of s.pages) { qs.push(p); } await m.batch(qs);'],
  "model-as-any-in-a-factory": [
    1,
    "const make = (model: any) => RunnableSequence.from([prompt, model, parser]); await make(m).invoke({});",
  ],
  "any-in-a-chain": [null, 'await prompt.pipe(JSON.parse("") as any).invoke({});'],
});
