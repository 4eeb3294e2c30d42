// LangGraph programs, each with the calls to make of it. `main.ts` exports `graph`, or `make` to build it from a context.
import { SCRIPTED } from "./scripted.js";

export interface Program {
  files: Record<string, string>;
  inputs: object[];
  /** Given to LangGraph as `configurable` and `context`. A module's `context` export takes its place. */
  context?: object;
  /** The answers to its pauses, in order. */
  answers?: unknown[];
  /** How often it stops at a breakpoint. */
  breakpoints?: number;
  /** An edit of the state, at the last breakpoint but one. */
  edit?: object;
}

const LOG = "log: Annotation<string[]>({ reducer: (a, b) => a.concat(b), default: () => [] })";

const ADD = `
import { tool } from "@langchain/core/tools";
import { z } from "zod";
export const add = tool(({ a, b }) => String(a + b), { name: "add", description: "Adds", schema: z.object({ a: z.number(), b: z.number() }) });
`;

export const PROGRAMS: Record<string, Program> = {
  chain: {
    inputs: [{ topic: "tides" }, { topic: "owls", tone: "dry" }],
    files: {
      "main.ts": `
import { Annotation, END, START, StateGraph } from "@langchain/langgraph";

/** What a draft goes through. */
const State = Annotation.Root({
  // What to write about.
  topic: Annotation<string>,
  tone: Annotation<string>(),
  draft: Annotation<string>, // the latest one
  rounds: Annotation<number>({ reducer: (total, more) => total + more, default: () => 0 }),
  ${LOG},
  seen: Annotation<Record<string, number>>({ reducer: (a, b) => ({ ...a, ...b }), default: () => ({}) }),
  recent: Annotation<string[]>({ reducer: (a, b) => a.concat(b).slice(-7), default: () => ["-"] }),
  best: Annotation<number>({ reducer: (a, b) => Math.max(a, b) }),
  status: Annotation<"new" | "done">({ reducer: (_, next) => next, default: () => "new" }),
});

const marks: string[] = [];
marks.push("!");

// Writes one draft.
async function write(state: typeof State.State): Promise<typeof State.Update> {
  const earlier = state.draft;
  const draft = (earlier ? "re: " : "") + state.topic + (state.tone ?? "") + marks[0]!.repeat(state.rounds);
  return { draft, rounds: 1, log: [draft], seen: { [draft]: draft.length }, recent: [draft, draft, draft], best: -draft.length };
}

export const graph = new StateGraph(State)
  .addNode("write", write)
  // The last word.
  .addNode("finish", () => ({ status: "done" as const }))
  .addEdge(START, "write")
  .addConditionalEdges("write", (s) => (s.draft.endsWith("!!") ? "good" : "again"), { good: "finish", again: "write" })
  .addEdge("finish", END)
  .compile();
`,
    },
  },

  files: {
    inputs: [{ question: "why" }],
    context: { greeting: "hello" },
    files: {
      "state.ts": `
import { Annotation } from "@langchain/langgraph";
const list = <T,>() => Annotation<T[]>({ reducer: (a, b) => [...a, ...b], default: () => [] });
export const Input = Annotation.Root({ question: Annotation<string> });
export const Output = Annotation.Root({ answer: Annotation<string>, log: list<string>() });
export const Whole = Annotation.Root({ ...Input.spec, ...Output.spec, scratch: Annotation<string> });
export type WholeState = typeof Whole.State;
export const Settings = Annotation.Root({ greeting: Annotation<string> });
export enum Step { Think = "think", Shout = "shout", Answer = "reply" }
`,
      "settings.ts": `
import type { RunnableConfig } from "@langchain/core/runnables";
import { Settings } from "./state.js";
export function settingsOf(config?: RunnableConfig): typeof Settings.State {
  const given = config?.configurable ?? {};
  return { greeting: given.greeting ?? "hi" };
}
`,
      "plain.ts": `export const shout = (s: { scratch: string }) => ({ scratch: s.scratch.toUpperCase() });`,
      "nodes.ts": `
import type { RunnableConfig } from "@langchain/core/runnables";
import type { LangGraphRunnableConfig } from "@langchain/langgraph";
import { settingsOf } from "./settings.js";
import { Step, type WholeState } from "./state.js";
const value = (text: string) => text + "?";
export function think(state: WholeState, config: RunnableConfig) {
  return { scratch: settingsOf(config).greeting + value(state.question), log: [String(config.signal?.aborted)] };
}
export const makeAnswer = (prefix: string) => async (state: WholeState, { configurable, writer }: LangGraphRunnableConfig) => {
  writer?.("answering");
  return { answer: prefix + state.scratch + configurable?.greeting };
};
export function pick(state: WholeState): string {
  return state.scratch.length > 3 ? Step.Shout : Step.Answer;
}
`,
      "main.ts": `
import { StateGraph } from "@langchain/langgraph";
import * as nodes from "./nodes.js";
import { shout } from "./plain.js";
import { Input, Output, Settings, Step, Whole } from "./state.js";
const builder = new StateGraph({ stateSchema: Whole, input: Input, output: Output }, Settings) as any;
builder.addNode(Step.Think, nodes.think);
// Stays where it is.
builder.addNode(Step.Shout, shout);
builder.addNode(Step.Answer, nodes.makeAnswer("> "));
builder.setEntryPoint(Step.Think);
builder.addConditionalEdges(Step.Think, nodes.pick);
builder.addEdge(Step.Shout, Step.Answer);
export const graph = builder.compile();
`,
    },
  },

  commands: {
    inputs: [{ kind: "spam" }, { kind: "mail" }, { kind: "note" }],
    files: {
      "main.ts": `
import { Annotation, Command, END, Overwrite, START, StateGraph } from "@langchain/langgraph";
import { z } from "zod";
const State = Annotation.Root({ kind: Annotation<string>, verdict: Annotation<"kept" | "dropped" | undefined>, ${LOG} });
const Choice = z.object({ next: z.enum(["reply", END]) });
async function triage(state: typeof State.State): Promise<Command> {
  let goto = END;
  const choice: z.infer<typeof Choice> = Choice.parse({ next: "reply" });
  if (state.kind === "mail") goto = choice.next;
  if (state.kind === "note") return new Command({ goto: ["file", "reply"], update: { verdict: "kept" } });
  return new Command({ goto, update: { log: ["triaged"], verdict: "dropped" } });
}
export const graph = new StateGraph(State)
  .addNode("triage", triage, { ends: ["reply", "file", END] })
  .addNode("reply", () => new Command({ update: { log: ["replied"] } }))
  .addNode("file", () => ({ verdict: undefined }))
  .addNode("wipe", (s) => ({ log: new Overwrite([s.log.join("+")]) }))
  .addEdge(START, "triage")
  .addEdge("reply", "wipe")
  .compile();
`,
    },
  },

  "sends of a part of the state": {
    inputs: [{ words: ["a", "bb"], unit: "cm" }],
    files: {
      "main.ts": `
import { Annotation, Send, START, StateGraph } from "@langchain/langgraph";
const State = Annotation.Root({ words: Annotation<string[]>, unit: Annotation<string>, ${LOG} });
type S = typeof State.State;
function count(state: S) {
  const { unit: suffix } = state;
  return { log: [state.words.length + suffix] };
}
const list = ({ words }: S) => ({ log: words });
const nod = (_state: S) => ({ log: ["ok"] });
const fanOut = ({ words, unit }: S) => [new Send("count", { words, unit }), new Send("list", { words, unit }), new Send("nod", {})];
export const graph = new StateGraph(State)
  .addNode("count", count)
  .addNode("list", list)
  .addNode("nod", nod)
  .addConditionalEdges(START, fanOut, ["count", "list", "nod"])
  .compile();
`,
    },
  },

  "changes in place, through a new list": {
    inputs: [
      {
        tasks: [
          { size: 2, note: "" },
          { size: 1, note: "" },
          { size: 3, note: "" },
        ],
      },
    ],
    files: {
      "main.ts": `
import { Annotation, START, StateGraph } from "@langchain/langgraph";
const State = Annotation.Root({ tasks: Annotation<{ size: number; note: string }[]>, ${LOG} });
async function work(state: typeof State.State) {
  const large = state.tasks.filter(({ size }) => size > 1);
  if (large.length === 0) return {};
  const log = await Promise.all(large.map(async (task) => (task.note += "worked")));
  return { log };
}
function least(state: typeof State.State) {
  const sorted = [...state.tasks];
  sorted.sort((a, b) => a.size - b.size);
  sorted[0]!.note += "least";
}
export const graph = new StateGraph(State).addNode("work", work).addNode("least", least).addEdge(START, "work").addEdge("work", "least").compile();
`,
    },
  },

  sends: {
    inputs: [{ words: ["a", "bb", "ccc"] }],
    files: {
      "main.ts": `
import { ReducedValue, Send, START, StateGraph, StateSchema, type GraphNode } from "@langchain/langgraph";
import { z } from "zod";
const State = new StateSchema({
  words: z.array(z.string()),
  sizes: new ReducedValue(z.array(z.number()).default(() => []), { inputSchema: z.number(), reducer: (all, one) => [...all, one] }),
  report: z.object({ total: z.number(), note: z.string().optional() }).nullable().default(null),
});
const total: GraphNode<typeof State> = (state) => ({ report: { total: state.sizes.reduce((a, b) => a + b, 0) } });
const fanOut = (state: typeof State.State): Send[] => state.words.map((word) => new Send("measure", { word }));
export const graph = new StateGraph(State)
  .addNode("measure", (task: any) => ({ sizes: task.word.length }))
  .addNode("total", total)
  .addConditionalEdges(START, fanOut, ["measure"])
  .addEdge("measure", "total")
  .compile();
`,
    },
  },

  joins: {
    inputs: [{}, { log: ["long"] }],
    files: {
      "main.ts": `
import { Annotation, END, START, StateGraph } from "@langchain/langgraph";
const State = Annotation.Root({ ${LOG} });
const say = (word: string) => () => ({ log: [word] });
function addStep(builder: any, name: string, word: string) {
  builder.addNode(name, () => ({ log: [word] }));
}
function build() {
  const builder: any = new StateGraph(State);
  for (const name of ["a", "b", "c"]) builder.addNode(name, say(name));
  addStep(builder, "meet", "met");
  addStep(builder, "extra", "more");
  builder.addNode("last", say("last"), { defer: true });
  builder.addEdge(START, "a").addEdge(START, "b").addEdge("b", "c").addEdge(["a", "c"], "meet");
  builder.addEdge("meet", "last").addEdge("extra", "last");
  builder.addConditionalEdges("meet", (s: typeof State.State) => (s.log[0] === "long" ? "extra" : END), ["extra", END]);
  return builder.compile();
}
export const graph = build();
`,
    },
  },

  tools: {
    inputs: [{ messages: [{ role: "user", content: "2 and 3" }] }],
    context: { unit: "kg" },
    answers: [true],
    files: {
      "main.ts": `
import { AIMessage, ToolMessage } from "@langchain/core/messages";
import { tool } from "@langchain/core/tools";
import { Annotation, Command, interrupt, MemorySaver, MessagesAnnotation, START, StateGraph } from "@langchain/langgraph";
import { ToolNode, toolsCondition } from "@langchain/langgraph/prebuilt";
import { z } from "zod";
const State = Annotation.Root({ ...MessagesAnnotation.spec, paid: Annotation<number | undefined> });
const add = tool(({ a, b }) => String(a + b), { name: "add", description: "Adds", schema: z.object({ a: z.number(), b: z.number() }) });
const unit = tool((_, config) => config.configurable?.unit, { name: "unit", description: "The unit", schema: z.object({}) });
const pay = tool(
  async ({ cents }, config) => {
    const isAllowed = interrupt("Pay?");
    return new Command({
      update: { paid: cents, messages: [new ToolMessage({ content: \`paid \${isAllowed}\`, tool_call_id: config.toolCall!.id! })] },
    });
  },
  { name: "pay", description: "Pays", schema: z.object({ cents: z.number() }) },
);
function model({ messages }: typeof MessagesAnnotation.State) {
  const calls = [[{ id: "1", name: "add", args: { a: 2, b: 3 } }, { id: "2", name: "unit", args: {} }], [{ id: "3", name: "pay", args: { cents: 5 } }]];
  const turn = messages.filter((message) => message.type === "ai").length;
  return { messages: [new AIMessage({ content: "turn " + turn, tool_calls: calls[turn] ?? [] })] };
}
export const graph = new StateGraph(State)
  .addNode("model", model)
  .addNode("tools", new ToolNode([add, unit, pay]))
  .addEdge(START, "model")
  .addConditionalEdges("model", toolsCondition)
  .addEdge("tools", "model")
  .compile({ checkpointer: new MemorySaver() });
`,
    },
  },

  pauses: {
    inputs: [{ text: "plan" }],
    answers: ["no", "yes"],
    files: {
      "ask.ts": `
import { getStore, getWriter, interrupt } from "@langchain/langgraph";
export function ask(question: string, suffix = "?") {
  getWriter()?.({ asking: question });
  return interrupt<string, string>(question + suffix);
}
export async function remember(key: string) {
  const store = getStore()!;
  const item = await store.get(["seen"], key);
  const count = item?.value.count ?? 0;
  await store.put(["seen"], key, { count: count + 1 });
  return count;
}
`,
      "main.ts": `
import { Annotation, END, InMemoryStore, MemorySaver, START, StateGraph } from "@langchain/langgraph";
import { ask, remember } from "./ask.js";
const State = Annotation.Root({ text: Annotation<string>, answer: Annotation<string>, ${LOG} });
const review = (state: typeof State.State) => ({ answer: ask(state.text) });
export const graph = new StateGraph(State)
  .addNode("review", review)
  .addNode("count", async (s, config) => ({ log: [config.configurable?.thread_id + " " + (await remember(s.text))] }))
  .addEdge(START, "review")
  .addEdge("review", "count")
  .addConditionalEdges("count", (s) => (s.answer === "yes" ? END : "review"))
  .compile({ checkpointer: new MemorySaver(), store: new InMemoryStore() });
`,
    },
  },

  subgraphs: {
    inputs: [{ text: " Tea " }],
    files: {
      "count.ts": `
import { Annotation, START, StateGraph } from "@langchain/langgraph";
const State = Annotation.Root({ word: Annotation<string>, size: Annotation<number> });
export const counter = new StateGraph(State).addNode("count", (s) => ({ size: s.word.length })).addEdge(START, "count").compile();
`,
      "main.ts": `
import { Annotation, START, StateGraph } from "@langchain/langgraph";
import { counter } from "./count.js";
const State = Annotation.Root({ text: Annotation<string>, letters: Annotation<number> });
const tidy = (text: string) => text.trim();
const cleaner = new StateGraph(State)
  .addSequence({ trim: (s: typeof State.State) => ({ text: tidy(s.text) }), lower: (s: typeof State.State) => ({ text: s.text.toLowerCase() }) })
  .addEdge(START, "trim")
  .compile();
export const graph = new StateGraph(State)
  .addNode("clean", cleaner)
  .addNode("measure", async (s) => ({ letters: (await counter.invoke({ word: tidy(s.text) })).size }))
  .addEdge(START, "clean")
  .addEdge("clean", "measure")
  .compile();
`,
    },
  },

  service: {
    inputs: [{ title: "news" }],
    files: {
      "main.ts": `
import { END, START, StateGraph } from "@langchain/langgraph";
const html = String.raw;
interface Post { title: string; body?: string; tags: string[] }
export interface Writer { write(title: string): string }
export class Service {
  private readonly suffix = ".";
  private readonly writer: Writer;
  constructor(writer: Writer) {
    this.writer = writer;
  }
  static blank = () => new StateGraph<Post>({ channels: { title: null, body: null, tags: { value: (a, b) => a.concat(b), default: () => [] } } });
  /** Writes the body. */
  async write(post: Post) {
    return { body: this.escape(post.title) };
  }
  private escape(title: string) {
    return escape(this.writer.write(title)) + this.suffix + html\`<p   >hi</p   >\`;
  }
  tag = (post: Post) => ({ tags: [post.body ?? "none"] });
  build() {
    return Service.blank()
      .addNode("write", this.write.bind(this))
      .addNode("tag", this.tag)
      .addEdge(START, "write")
      .addEdge("write", "tag")
      .addEdge("tag", END)
      .compile();
  }
}
`,
      "use.ts": `
import { Service } from "./main.js";
export const context = { writer: { write: (title: string) => "About " + title } };
export const graph = new Service(context.writer).build();
`,
    },
  },

  factory: {
    inputs: [{ n: 3 }],
    files: {
      "main.ts": `
import { START, StateGraph, type Runtime } from "@langchain/langgraph";
import { z } from "zod";
const State = z.object({ n: z.number(), label: z.enum(["low", "high"]).optional(), tries: z.number().default(0) });
const Context = z.object({ bonus: z.number() });
type Step = (s: z.infer<typeof State>) => Partial<z.infer<typeof State>>;
const scaleBy = (factor: number): Step => (s) => ({ n: s.n * factor });
const counted = (step: Step): Step => (s) => ({ ...step(s), tries: s.tries + 1 });
class Labeller {
  constructor(private readonly most: number) {}
  label(s: z.infer<typeof State>, runtime: Runtime<z.infer<typeof Context>>) {
    return { label: s.n + runtime.context!.bonus > this.most ? ("high" as const) : ("low" as const) };
  }
}
export function make({ factor }: { factor: number }) {
  const labeller = new Labeller(10);
  const double = factor * 2;
  let failures = 0;
  return new StateGraph(State, Context)
    .addNode("scale", counted(scaleBy(double)))
    .addNode("flaky", () => {
      if (failures++ < 2) throw new Error("not yet");
      return {};
    }, { retryPolicy: { maxAttempts: 3, initialInterval: 1, jitter: false, logWarning: false } })
    .addNode("name", labeller.label.bind(labeller))
    .addEdge(START, "scale")
    .addEdge("scale", "flaky")
    .addEdge("flaky", "name")
    .compile();
}
`,
      "use.ts": `
import { make } from "./main.js";
export const context = { factor: 2, bonus: 1 };
export const graph = make(context);
`,
    },
  },

  zod: {
    inputs: [{ messages: ["hi"] }],
    files: {
      "main.ts": `
import { MessagesZodState, START, StateGraph } from "@langchain/langgraph";
import { withLangGraph } from "@langchain/langgraph/zod";
import { z } from "zod/v3";
const State = MessagesZodState.extend({
  votes: withLangGraph(z.number(), { reducer: { fn: (a: number, b: number) => a + b }, default: () => 10 }),
  where: z.tuple([z.number(), z.number()]).optional(),
});
type Shape = z.infer<typeof State>;
const vote = (state: Shape) => ({ votes: state.messages.length, messages: [{ role: "assistant", content: "voted" }] });
export const graph = new StateGraph(State).addNode("one", vote).addNode("two", vote).addEdge(START, "one").addEdge("one", "two").compile();
`,
    },
  },

  odd: {
    inputs: [{}],
    files: {
      "main.ts": `
import * as lg from "@langchain/langgraph";
const state = lg.Annotation.Root({ "the \\"log\\"": lg.Annotation<string[]>({ reducer: (a, b) => a.concat(b), default: () => [] }) });
const append = (run: string) => ({ 'the "log"': [run] });
export const graph = new lg.StateGraph(state)
  .addNode("a */ \${b} \`c\`", () => append("$& \\\\"))
  .addNode("line\\nbreak", (_s, config) => { const run = "mine"; return append(run + config.metadata?.langgraph_step); })
  .addEdge(lg.START, "a */ \${b} \`c\`")
  .addConditionalEdges("a */ \${b} \`c\`", () => "to'", { "to'": "line\\nbreak" })
  .compile();
`,
    },
  },

  wrappers: {
    inputs: [{ messages: ["go"], items: ["x", "y"] }],
    context: { user: "ada" },
    files: {
      "greet.ts": `
import { RunnableLambda } from "@langchain/core/runnables";
import type { LangGraphRunnableConfig } from "@langchain/langgraph";
const who = RunnableLambda.from((text: string, config) => text + config?.configurable?.user);
export default async function (_state: unknown, config: LangGraphRunnableConfig) {
  const { thread_id } = config.configurable ?? {};
  return { log: [await who.invoke("hello ", config), thread_id as string] };
}
`,
      "main.ts": `
import { AIMessage } from "@langchain/core/messages";
import { RunnableLambda, type RunnableConfig } from "@langchain/core/runnables";
import { tool } from "@langchain/core/tools";
import { Annotation, MessagesAnnotation, Send, START, StateGraph } from "@langchain/langgraph";
import { ToolNode } from "@langchain/langgraph/prebuilt";
import { z } from "zod";
import greet from "./greet.js";
const State = Annotation.Root({
  messages: MessagesAnnotation.spec.messages,
  items: Annotation<string[]>({ reducer: (x, y) => y ?? x }),
  ${LOG},
});
type Step = (state: typeof State.State, config: RunnableConfig) => Promise<Partial<typeof State.State>>;
function logged(name: string, step: Step): Step {
  return async (state, config) => {
    const update = await step(state, config);
    return { ...update, log: [name] };
  };
}
async function plan(_state: typeof State.State, config: RunnableConfig) {
  return { messages: [new AIMessage({ content: config.configurable?.user, tool_calls: [{ id: "1", name: "ping", args: {} }] })] };
}
const tools = new ToolNode([tool(() => "pong", { name: "ping", description: "Pings", schema: z.object({}) })]);
const worker = new StateGraph(Annotation.Root({ item: Annotation<string>, ${LOG} }))
  .addNode("work", (s) => ({ log: [s.item + "!"] }))
  .addEdge(START, "work")
  .compile();
export const graph = new StateGraph(State)
  .addNode("greet", greet)
  .addNode("plan", logged("plan", plan))
  .addNode("act", async (s, config) => tools.invoke(s, config))
  .addNode("count", RunnableLambda.from((s: typeof State.State) => ({ log: [String(s.messages.length)] })))
  .addNode("worker", worker)
  .addEdge(START, "greet").addEdge("greet", "plan").addEdge("plan", "act").addEdge("act", "count")
  .addConditionalEdges("count", (s) => s.items.map((item) => new Send("worker", { item })))
  .compile();
`,
    },
  },

  breakpoints: {
    inputs: [{}],
    breakpoints: 6,
    edit: { log: ["edited"] },
    files: {
      "main.ts": `
import { AIMessage } from "@langchain/core/messages";
import { Annotation, END, MemorySaver, MessagesAnnotation, START, StateGraph } from "@langchain/langgraph";
import { ToolNode } from "@langchain/langgraph/prebuilt";
import { add } from "./add.js";
const State = Annotation.Root({ ...MessagesAnnotation.spec, ${LOG}, mood: Annotation<"calm" | "keen" | undefined> });
const Inner = Annotation.Root({ mood: Annotation<"calm" | "keen" | undefined> });
const child = new StateGraph(Inner).addNode("cheer", () => ({ mood: "keen" as const })).addEdge(START, "cheer").compile();
const draft = (s: typeof State.State) => ({ log: ["draft " + s.log.length] });
const STOPS = ["ask", "tools", "child"] as const;
export const graph = new StateGraph(State)
  .addNode("draft", draft)
  .addNode("look", () => ({ log: ["look"] }))
  .addNode("ask", () => ({ mood: "calm" as const, messages: [new AIMessage({ content: "", tool_calls: [{ id: "1", name: "add", args: { a: 1, b: 2 } }] })] }))
  .addNode("tools", new ToolNode([add]))
  .addNode("child", child)
  .addEdge(START, "draft")
  .addConditionalEdges("draft", (s) => (s.log.length < 3 ? "draft" : "look"))
  .addEdge("look", "ask").addEdge("ask", "tools").addEdge("tools", "child").addEdge("child", END)
  .compile({ checkpointer: new MemorySaver(), interruptBefore: [...STOPS], interruptAfter: ["draft", "look"] });
`,
      "add.ts": ADD,
    },
  },

  handlers: {
    inputs: [{ fails: "" }, { fails: "a" }, { fails: "b" }, { fails: "c" }],
    context: { desk: "night" },
    files: {
      "main.ts": `
import { Annotation, Command, END, START, StateGraph, type LangGraphRunnableConfig, type NodeError } from "@langchain/langgraph";
const State = Annotation.Root({ fails: Annotation<string>, ${LOG} });
const step = (name: string) => (s: typeof State.State) => {
  if (s.fails === name) throw new RangeError("no " + name);
  return { log: [name] };
};
function report(_s: typeof State.State, failure: NodeError, config?: LangGraphRunnableConfig) {
  return { log: [failure.node, failure.error.name, config?.configurable?.desk] };
}
export const graph = new StateGraph(State)
  .addNode("a", step("a"), { errorHandler: report })
  .addNode("b", step("b"), { ends: ["c"], errorHandler: (s, { error }) => new Command({ goto: "c", update: { log: [s.fails + error.message] } }) })
  .addNode("c", step("c"), { errorHandler: () => ({ log: ["gave up"] }), retryPolicy: { maxAttempts: 2, initialInterval: 1, jitter: false, logWarning: false } })
  .addEdge(START, "a").addEdge("a", "b").addEdge("b", "c").addEdge("c", END)
  .compile();
`,
    },
  },

  "an agent alone": {
    inputs: [{ messages: [{ role: "user", content: "2 and 3" }] }],
    context: { unit: "kg" },
    answers: ["yes"],
    files: {
      "main.ts": `
import { tool } from "@langchain/core/tools";
import { Annotation, interrupt, MemorySaver, MessagesAnnotation, type LangGraphRunnableConfig } from "@langchain/langgraph";
import { createReactAgent } from "@langchain/langgraph/prebuilt";
import { z } from "zod";
import { add } from "./add.js";
import { Scripted } from "./scripted.js";
const State = Annotation.Root({ ...MessagesAnnotation.spec, tone: Annotation<string>({ reducer: (_, next) => next, default: () => "dry" }) });
const ask = tool(() => String(interrupt("Sure?")), { name: "ask", description: "Asks", schema: z.object({}) });
const prompt = (state: typeof State.State, config: LangGraphRunnableConfig) => [
  { role: "system", content: state.tone + config.configurable?.unit },
  ...state.messages,
];
export const graph = createReactAgent({
  llm: new Scripted([[["add", { a: 2, b: 3 }]], [["ask", {}]]]),
  tools: [add, ask],
  prompt,
  stateSchema: State,
  checkpointer: new MemorySaver(),
});
`,
      "add.ts": ADD,
      "scripted.ts": SCRIPTED,
    },
  },

  "agents in a graph": {
    inputs: [{ messages: [{ role: "user", content: "2 and 3" }] }],
    files: {
      "team.ts": `
import { SystemMessage } from "@langchain/core/messages";
import { tool, type StructuredToolInterface } from "@langchain/core/tools";
import { createReactAgent, ToolNode } from "@langchain/langgraph/prebuilt";
import { z } from "zod";
import { add } from "./add.js";
import { Scripted } from "./scripted.js";
function member(role: string, { tools }: { tools: StructuredToolInterface[] }) {
  const llm = new Scripted(tools.map(({ name }) => [[name, { a: 1, b: 1 }]]));
  return createReactAgent({ llm, tools, stateModifier: new SystemMessage("You " + role) });
}
const clerk = createReactAgent({ llm: new Scripted(), tools: [], messageModifier: (all) => all.slice(-1) });
const consult = tool(async () => (await clerk.invoke({ messages: ["hello", "again"] })).messages.at(-1)!.text, {
  name: "consult", description: "Asks the clerk", schema: z.object({}),
});
export const adder = member("add", { tools: [add] });
export const checker = member("check", { tools: [] });
export const boss = createReactAgent({ llm: new Scripted([[["consult", {}]]]), tools: new ToolNode([consult]), prompt: "You lead" });
`,
      "main.ts": `
import { Annotation, MessagesAnnotation, START, StateGraph } from "@langchain/langgraph";
import { createReactAgent } from "@langchain/langgraph/prebuilt";
import { add } from "./add.js";
import { Scripted } from "./scripted.js";
import { adder, boss, checker } from "./team.js";
const State = Annotation.Root({ ...MessagesAnnotation.spec, ${LOG} });
async function check(state: typeof State.State) {
  const result = await checker.invoke(state);
  return { log: [result.messages.at(-1)!.text], messages: [{ role: "user", content: "go on" }] };
}
export const graph = new StateGraph(State)
  .addNode("adder", adder)
  .addNode("check", check)
  .addNode("boss", boss)
  .addNode("last", async () => {
    const model = new Scripted([[["add", { a: 4, b: 4 }]]]);
    const agent = createReactAgent({ llm: model, tools: [add], prompt: "You finish" }).withConfig({ recursionLimit: 25 });
    const { messages } = await agent.invoke({ messages: [{ role: "user", content: "4 and 4" }] });
    return { log: messages.map(({ text }) => text) };
  })
  .addEdge(START, "adder").addEdge("adder", "check").addEdge("check", "boss").addEdge("boss", "last")
  .compile();
`,
      "add.ts": ADD,
      "scripted.ts": SCRIPTED,
    },
  },

  "changes in place": {
    inputs: [
      {
        tries: 0,
        scores: [3, 1, 2],
        seen: {},
        plan: { steps: [{ name: "a", isDone: false }] },
        messages: [{ role: "user", content: "hi" }],
      },
    ],
    files: {
      "plain.ts": `
export function rank({ scores }: { scores: number[] }) {
  scores.sort((a, b) => a - b);
}`,
      "main.ts": `
import { AIMessage } from "@langchain/core/messages";
import { Annotation, Command, MessagesAnnotation, START, StateGraph } from "@langchain/langgraph";
import { rank } from "./plain.js";
const State = Annotation.Root({
  ...MessagesAnnotation.spec,
  ${LOG},
  tries: Annotation<number>,
  scores: Annotation<number[]>,
  seen: Annotation<Record<string, number>>,
  plan: Annotation<{ steps: { name: string; isDone: boolean }[] }>,
});
type S = typeof State.State;
function count(state: S) {
  state.tries++;
  state.seen["count"] = state.tries;
  if (state.tries > 5) return {};
  const scores = state.scores ?? [];
  scores.push(0);
  return { tries: state.tries, scores };
}
function lost(state: S) {
  state.tries = 100;
  state.log.push("pushed");
  for (const step of state.plan.steps) step.isDone = true;
  return new Command({ goto: "edit", update: {} });
}
function edit(state: S) {
  const last = state.messages.at(-1)!;
  last.content = last.text + "!";
  state.messages.forEach((message) => void (message.additional_kwargs.isRead = true));
  return { messages: [new AIMessage("saw " + state.messages[0]!.text)] };
}
export const graph = new StateGraph(State)
  .addNode("count", count)
  .addNode("rank", rank)
  .addNode("lost", lost, { ends: ["edit"] })
  .addNode("edit", edit)
  .addNode("top", (s) => ({ tries: s.tries + s.scores.reverse()[0]! }))
  .addEdge(START, "count").addEdge("count", "rank").addEdge("rank", "lost").addEdge("edit", "top")
  .compile();
`,
    },
  },

  ui: {
    inputs: [{}],
    files: {
      "main.ts": `
import { Annotation, START, StateGraph, type LangGraphRunnableConfig } from "@langchain/langgraph";
import { typedUi, uiMessageReducer } from "@langchain/langgraph-sdk/react-ui/server";
const State = Annotation.Root({ cards: Annotation<any[], any>({ reducer: uiMessageReducer, default: () => [] }) });
function show(_s: typeof State.State, config: LangGraphRunnableConfig) {
  const ui = typedUi<any>(config, { stateKey: "cards" });
  ui.push({ id: "1", name: "price", props: { cents: 5 }, metadata: { run_id: "", tags: [] } });
  return { cards: ui.items };
}
export const graph = new StateGraph(State).addNode("show", show).addEdge(START, "show").compile().withConfig({ metadata: { run_id: "1" } });
`,
    },
  },

  script: {
    inputs: [{ n: 1 }],
    files: {
      "main.js": `
import { Annotation, END, START, StateGraph } from "@langchain/langgraph";
const State = Annotation.Root({ n: Annotation, total: Annotation({ reducer: (a, b) => a + b, default: () => 0 }) });
function twice(n) { return n * 2; }
function grow(state) { return { n: twice(state.n), total: 1 }; }
export const graph = new StateGraph(State)
  .addNode("grow", grow)
  .addEdge(START, "grow")
  .addConditionalEdges("grow", (s) => (s.n > 20 ? END : "grow"))
  .compile();
`,
    },
  },
};
