// Model calls behind getters, subclasses, casts and functions that are kept.
import { M, testBodies } from "./bodies.js";

await testBodies({
  "closure-in-the-context": [null, '(context as any).ask = () => m.invoke("q"); await (context as any).ask();'],
  "closure-in-a-lasting-map": [
    null,
    'cache.set("a", () => m.invoke("q")); await cache.get(s.pages[0]!)!();',
    "const cache = new Map<string, () => Promise<unknown>>();",
  ],
  "getter-in-a-spread": [1, 'const o = { get reply() { return m.invoke("q"); } }; await ({ ...o }).reply;'],
  "getter-by-type": [
    1,
    "await (context as unknown as { lazy: Lazy }).lazy.reply;",
    'class Lazy { get reply() { return own.invoke("q"); } }',
  ],
  "static-getter": [1, "await Lazy.reply;", 'class Lazy { static get reply() { return own.invoke("q"); } }'],
  "generator-twice": [
    4,
    `async function* parts() { yield ${M}; yield ${M}; } for await (const _ of parts()); for await (const _ of parts());`,
  ],
  "own-iterator": [
    null,
    `const o = { async *[Symbol.asyncIterator]() { yield ${M}; yield ${M}; } }; for await (const _ of o);`,
  ],
  disposed: [null, `await using _ = { async [Symbol.asyncDispose]() { ${M}; } };`],
  overriding: [
    2,
    "await (context as unknown as { base: Base }).base.go();",
    'class Base { async go() { await own.invoke("q"); } } export class Sub extends Base { override async go() { await twice(own); } }',
  ],
  "overriding-nothing": [
    2,
    "await (context as unknown as { base: Base }).base.go();",
    "class Base { async go() {} } export class Sub extends Base { override async go() { await twice(own); } }",
  ],
  "abstract-method": [
    2,
    "await (context as unknown as { base: Base }).base.go();",
    "abstract class Base { abstract go(): Promise<void>; } export class Sub extends Base { async go() { await twice(own); } }",
  ],
  "implemented-interface": [
    2,
    "await (context as unknown as { judge: Judge }).judge.go();",
    "interface Judge { go(): Promise<void> } export class Sub implements Judge { async go() { await twice(own); } }",
  ],
  "template-method": [
    2,
    "await new Sub().run();",
    "class Base { run() { return this.go(); } async go() {} } class Sub extends Base { override async go() { await twice(own); } }",
  ],
  "own-runnable-piped": [
    3,
    'await m.pipe(new Two()).invoke("q");',
    "class Two extends Runnable { lc_namespace = []; async invoke() { return twice(own); } }",
  ],
  "own-runnable-batch": [
    4,
    'await new Two().batch(["a", "b"]);',
    "class Two extends Runnable { lc_namespace = []; async invoke() { return twice(own); } }",
  ],
  "model-that-calls-another": [
    2,
    'await new Wrapper({ responses: [] }).invoke("q");',
    'class Wrapper extends Mine { override async _generate() { await own.invoke("q"); return { generations: [] }; } }',
  ],
  "own-tool-class": [
    1,
    'await new Ask().invoke("q");',
    'import { Tool } from "@langchain/core/tools"; class Ask extends Tool { name = "a"; description = ""; async _call() { return (await own.invoke("q")).text; } }',
  ],
  "own-retriever": [
    1,
    'await new Rewriting().invoke("q");',
    'import { BaseRetriever as Base } from "@langchain/core/retrievers"; class Rewriting extends Base { lc_namespace = []; override async _getRelevantDocuments() { await own.invoke("q"); return []; } }',
  ],
  "any-variable": [null, 'await loose.invoke("q");', "let loose: any; export const setUp = () => { loose = own; };"],
  "any-in-a-holder": [1, 'await (context as any).model.invoke("q");'],
  "method-by-a-key": [null, 'await (m as any)[context.flag ? "invoke" : "stream"]("q");'],
  "foreign-factory": [
    1,
    'await (await initChatModel("x")).invoke("q");',
    "declare function initChatModel(name: string): Promise<BaseChatModel>;",
  ],
  "wrapped-by-a-package": [
    null,
    'await traced("q");',
    "declare function traceable<F>(f: F): F; const traced = traceable((q: string) => own.invoke(q));",
  ],
  "wrapped-on-each-lap": [
    null,
    `let ask = async (): Promise<unknown> => 0; for (const _ of s.pages) { const inner = ask; ask = async () => { await inner(); ${M}; }; } await ask();`,
  ],
  "model-that-logs": [
    1,
    'await new Logged({ responses: [] }).invoke("q");',
    'class Logged extends Mine { override _generate(...args: Parameters<Mine["_generate"]>) { console.log(args); return super._generate(...args); } }',
  ],
  "overriding-invoke-streamed": [
    2,
    "await prompt.pipe(new Wrapper({ responses: [] })).invoke({});",
    "class Wrapper extends Mine { override async invoke(q: any) { await super.invoke(q); return super.invoke(q); } }",
  ],
});
