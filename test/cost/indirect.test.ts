// Calls that a package, or `await`, makes of the project's own code.
import { testBodies } from "./bodies.js";

const HISTORY = `import { InMemoryChatMessageHistory } from "@langchain/core/chat_history";
  import { RunnableWithMessageHistory } from "@langchain/core/runnables";
  class Summing extends InMemoryChatMessageHistory {
    override async addMessage(message: AIMessage) { await own.invoke("q"); await super.addMessage(message); }
  }
  class Plain extends InMemoryChatMessageHistory {
    override async addMessage(message: AIMessage) { await super.addMessage(message); }
    sum() { return own.invoke("q"); }
  }`;
const PARSER = `import { StringOutputParser } from "@langchain/core/output_parsers";
  class Fixing extends StringOutputParser { override async parse(text: string) { return (await own.invoke(text)).text; } }`;
const TRANSFORMER = `import { MappingDocumentTransformer, type DocumentInterface } from "@langchain/core/documents";
  class Titling extends MappingDocumentTransformer {
    async _transformDocument(page: DocumentInterface) { await own.invoke("q"); return page; }
  }`;
const THENABLE = `class Ask { then(done: (text: string) => void) { void own.invoke("q").then(({ text }) => done(text)); } }`;
const CALLS_BACK = `import { promisify } from "node:util";
  const ask = (done: (error: null) => void) => void own.invoke("q").then(() => done(null));`;
const BUS = 'import { EventEmitter } from "node:events"; const bus = new EventEmitter();';
const withHistory = (history: string) =>
  `await new RunnableWithMessageHistory({ runnable: m, getMessageHistory: () => new ${history}() }).invoke([]);`;

await testBodies({
  "override-called-by-name": [1, 'await new Summing().addMessage(new AIMessage("a"));', HISTORY],
  "override-behind-an-inherited-method": [null, 'await new Summing().addUserMessage("a");', HISTORY],
  "method-that-overrides-nothing": [0, 'await new Plain().addUserMessage("a");', HISTORY],
  "history-of-a-chain": [null, withHistory("Summing"), HISTORY],
  "plain-history-of-a-chain": [1, withHistory("Plain"), HISTORY],
  "parser-invoked": [1, 'await new Fixing().invoke("a");', PARSER],
  "parser-by-another-method": [null, 'await new Fixing().parseResult([{ text: "a" }]);', PARSER],
  transformer: [null, "await new Titling().transformDocuments([]);", TRANSFORMER],
  "token-counter": [
    null,
    "await trimMessages([], { maxTokens: 9, tokenCounter: async (all) => (await m.invoke(all)).text.length });",
  ],
  "token-counter-of-the-module": [
    null,
    "await trimMessages([], OPTIONS);",
    'const OPTIONS = { maxTokens: 9, tokenCounter: async () => (await own.invoke("q")).text.length };',
  ],
  "token-counter-in-a-chain": [
    null,
    'await trimMessages({ maxTokens: 9, tokenCounter: async () => (await m.invoke("q")).text.length }).invoke([]);',
  ],
  "prompt-with-a-function": [
    null,
    `await (await prompt.partial({ q: async () => (await m.invoke("q")).text })).format({});`,
  ],
  "prompt-made-with-a-function": [
    null,
    `await new PromptTemplate({ template: "{q}", inputVariables: [], partialVariables: { q: async () => (await m.invoke("q")).text } }).format({});`,
    'import { PromptTemplate } from "@langchain/core/prompts";',
  ],
  "plain-prompt": [0, 'await prompt.formatMessages({ q: "a" });'],
  "thenables-in-a-race": [2, "await Promise.race([new Ask(), new Ask()]);", THENABLE],
  "override-that-calls-what-it-was-given": [
    null,
    'await new Telling(() => m.invoke("q")).addUserMessage("a");',
    `${HISTORY}
    class Telling extends InMemoryChatMessageHistory {
      constructor(private tell: () => Promise<unknown>) { super(); }
      override async addMessage() { await this.tell(); }
    }`,
  ],
  promisified: [null, "await asking();", `${CALLS_BACK} const asking = promisify(ask);`],
  "promisified-in-an-object": [null, "await api.ask();", `${CALLS_BACK} const api = { ask: promisify(ask) };`],
  "promisified-by-a-timer": [null, "setTimeout(asking, 1);", `${CALLS_BACK} const asking = promisify(ask);`],
  "promisified-with-no-model": [0, "await sleep(1);", `${CALLS_BACK} const sleep = promisify(setTimeout);`],
  "proxy-of-a-function": [null, "await asking();", 'const asking = new Proxy(() => own.invoke("q"), {});'],
  "proxy-of-an-object": [null, "await api.ask();", 'const api = new Proxy({ ask: () => own.invoke("q") }, {});'],
  "proxy-with-a-trap": [
    null,
    "await api.ask();",
    'const api = new Proxy({} as { ask(): Promise<unknown> }, { get: () => () => own.invoke("q") });',
  ],
  "proxy-of-a-model": [null, 'await new Proxy(m, { get: (target, key) => Reflect.get(target, key) }).invoke("q");'],
  "proxy-with-no-model": [0, "api.ask();", "const api = new Proxy({ ask: () => 1 }, {});"],
  listener: [null, 'bus.emit("ask");', `${BUS} bus.on("ask", () => own.invoke("q"));`],
  "listener-in-a-chain": [
    null,
    'bus.emit("ask");',
    `${BUS} bus.on("log", () => {}).once("ask", () => own.invoke("q"));`,
  ],
  "listener-added-later": [
    null,
    'bus.emit("ask");',
    `${BUS} export const listen = () => bus.on("ask", () => own.invoke("q"));`,
  ],
  "listener-of-an-emitter-handed-on": [
    null,
    'const tell = (to: EventEmitter) => to.emit("ask"); tell(bus);',
    `${BUS} bus.on("ask", () => own.invoke("q"));`,
  ],
  "listener-of-a-target": [
    null,
    'target.dispatchEvent(new Event("ask"));',
    'const target = new EventTarget(); target.addEventListener("ask", () => own.invoke("q"));',
  ],
  "listener-with-no-model": [
    1,
    'bus.emit("log"); await m.invoke("q");',
    `${BUS} bus.on("log", () => console.log("a"));`,
  ],
  "listener-of-another-emitter": [
    0,
    'bus.emit("log");',
    `${BUS} const other = new EventEmitter(); other.on("ask", () => own.invoke("q"));`,
  ],
  thenable: [1, "await new Ask();", THENABLE],
  "thenable-known-by-its-type": [null, "await (context as unknown as { ask: Ask }).ask;", THENABLE],
});
