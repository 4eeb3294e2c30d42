// Specs with many kinds of types, for the tests of what a client may send.

const IDLE = 'start: "a", nodes: { a: () => ({}) }, edges: { a: END }';
const CODES = Array.from({ length: 600 }, (_, at) => `"c${at}"`).join(" | ");
const ZOD = 'import { z } from "zod";\n';

export const SPECS = {
  kinds: `
enum Size { Small = "s", Large = "l" }
enum Level { Low, High }
class Money { cents = 0 }
type Tree = { name: string; children?: Tree[] };
type Json = string | number | boolean | null | Json[] | { [key: string]: Json };
type Shape = { kind: "circle"; radius: number } | { kind: "box"; width: number; height: number };
type Chain = { next: Chain | null; a: number } | { next: Chain | null; b: number } | { next: Chain | null; c: Date };
type Grow<T> = { held: T; more?: Grow<T[]> };
const S = state({
  text: value<string>(), count: value(0), flag: value(false), maybe: value<string | null>(null),
  tone: value<"warm" | "cold" | 3>(), size: value<Size>(), level: value<Level>(),
  id: value<string & { __brand: "id" }>(), width: value<\`\${number}px\`>(),
  uuid: value<\`\${string}-\${string}-\${string}-\${string}-\${string}!\`>(),
  pair: value<[string, number?]>(), row: value<readonly [string, ...number[]]>(),
  scores: value<Record<string, number>>(), days: value<Record<string, Date>>(), byTone: value<Record<"warm" | "cold", number>>(),
  order: value<{ items: { sku: string; price: number }[]; note?: string }>(),
  both: value<{ a: string } & { b: number }>(), odd: value<{ constructor?: number; "a b"?: string; toString: string }>(),
  tree: value<Tree>(), json: value<Json>(), shape: value<Shape>(), chain: value<Chain>(), grow: value<Grow<string>>(),
  when: value<Date>(), whenOrText: value<Date | string>(), big: value<bigint>(), tags: value<ReadonlySet<string>>(),
  stock: value<Map<number, Date>>(), bytes: value<Uint8Array>(), floats: value<Float32Array>(), buffer: value<Buffer>(),
  money: value<Money>(), anything: value<unknown>(), someObject: value<object>(), code: value<${CODES}>(),
  total: sum(), log: append<{ at: Date }>(), settings: merge({ tone: "warm", length: 1 }),
  longest: reducer((most: number, write: string) => Math.max(most, write.length), 0),
});
export default S.graph({ ${IDLE} });`,

  listed: `
const S = state({ name: value<string>(), age: value(0), secret: value("") });
export default S.graph({ input: ["name", "age"], ${IDLE} });`,

  schema: `${ZOD}
const S = state({ size: value<number>(), day: value<Date>(), limit: value<number>(), tags: value<{ name: string }[]>([]), note: value("") });
export default S.graph({
  input: ["size", "day", "limit", "tags", "note"],
  inputSchema: z.object({
    size: z.string().transform((text) => text.length),
    day: z.date(),
    limit: z.number().catch(5).default(3),
    tags: z.array(z.object({ name: z.string().min(2) })).optional(),
  }),
  ${IDLE},
});`,

  questions: `${ZOD}import type { Overwrite, Run } from "graphc";
const confirm = (run: Run, question: string) => run.interrupt<boolean>(question);
const askText = (run: Run, question: string) => run.interrupt<string>(question);
function ask<T>(run: Run, question: string): T { return run.interrupt<T>(question); }
const askLater = async <T,>(run: Run, question: string) => ask<T>(run, question);
const S = state({ first: value("a"), second: value("b"), skip: value(false), out: value<unknown>(null) });
const inner = S.graph({ start: "ask", nodes: { ask: (_s, run) => ({ out: run.interrupt<number>("n?") }) }, edges: { ask: END } });
const called = state({ day: value(new Date(0)) }).graph({
  start: "ask", nodes: { ask: (_s, run) => ({ day: run.interrupt<Date>("day?") }) }, edges: { ask: END },
});
export default S.graph({
  start: "words",
  nodes: {
    words: (s, run) => ({ out: [askText(run, "Name?"), confirm(run, \`Pay \${s.first}?\`), run.interrupt<number>("Tip for " + s.first)] }),
    order(s, run) {
      const name = s.skip ? askText(run, s.second) : askText(run, s.first);
      return { out: [name, confirm(run, s.second)] };
    },
    keys(s, run) {
      for (const item of s.first.split(",")) {
        run.interrupt<string>({ kind: "name", item });
        run.interrupt<boolean>({ kind: "sure", item });
        run.interrupt<number>({ item });
      }
      return {};
    },
    constant(s, run) {
      for (const item of s.first.split(",")) if (askText(run, item)) confirm(run, "Sure?");
      return {};
    },
    doubt: (s, run) => ({ out: s.skip ? askText(run, s.first) : confirm(run, s.second) }),
    guarded: (s, run) => ({ out: s.skip ? run.interrupt(s.first, z.string()) : run.interrupt(s.second, z.boolean()) }),
    async raced(s, run) {
      const late = async () => (await null, askText(run, s.first));
      return { out: await Promise.all([late(), (async () => confirm(run, s.second))()]) };
    },
    parsed: (_s, run) => ({ out: run.interrupt("n?", z.object({ n: z.string().transform(Number) })) }),
    untyped: (_s, run) => ({ out: run.interrupt("what?") }),
    generic: async (_s, run) => ({ out: [ask<string>(run, "Name?"), await askLater<boolean>(run, "Sure?")] }),
    command: (_s, run) => ({ skip: run.interrupt<boolean | Overwrite<boolean>>("Skip?") }),
    sub: { graph: inner },
    caller: async (_s, run) => ({ out: (await run.call(called, {})).day }),
  },
  edges: {
    words: "order", order: "keys", keys: "constant", constant: "doubt", doubt: "guarded", guarded: "raced", raced: "parsed",
    parsed: "untyped", untyped: "generic", generic: "command", command: "sub", sub: "caller", caller: END,
  },
});`,

  agent: `${ZOD}import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { messages, stateTool, toolAgent } from "graphc/langchain";
const S = state({ messages: messages(), notes: value("") }).context<{ model: BaseChatModel }>();
const refund = stateTool(S, { name: "refund", description: "", schema: z.object({ cents: z.number() }) }, (_args, _s, run) =>
  run.interrupt<string>("Which account?"));
const Notes = state({ notes: value(""), draft: value("") }).context<{ model: BaseChatModel }>();
const thinker = Notes.graph({
  start: "think",
  nodes: { think: async (_s, { context }) => ({ notes: (await context.model.invoke("?")).text }) },
  edges: { think: END },
});
const Reply = state({ draft: value(""), reply: value("") }).context<{ model: BaseChatModel }>();
const writer = Reply.graph({
  output: ["reply"],
  start: "plan",
  nodes: { plan: async (_s, { context }) => ({ draft: (await context.model.invoke("?")).text }), write: (s) => ({ reply: s.draft }) },
  edges: { plan: "write", write: END },
});
export default S.graph({
  input: ["messages"], output: ["messages"], start: "study",
  nodes: {
    study: { graph: thinker },
    chat: { graph: toolAgent(S, { limit: 3, tools: [refund], approve: { refund: true } }) },
    aside: async (_s, run) => ({ notes: (await run.call(writer, {})).reply }),
    reply: async (_s, run) => ({ messages: [{ role: "assistant" as const, content: (await run.call(writer, {})).reply }] }),
  },
  edges: { study: "chat", chat: "aside", aside: "reply", reply: END },
});`,

  plain: `
type Item = { sku: string; tone: "warm" | "cold" | null; parts: Item[] };
type Pay = { card: string; cvc: number } | { iban: string };
const S = state({ item: value<Item>(), pay: value<Pay>(), again: value<Pay | undefined>() });
export default S.graph({ ${IDLE} });`,

  reworded: `
// The same types, in other words.
type Met = "cold" | { iban: string };
interface Card { readonly cvc: number; card: string }
interface Part { parts: Array<Part>; tone: null | Extract<Met, string> | "warm"; sku: string }
const S = state({
  item: value<{ tone: "cold" | "warm" | null; sku: string; parts: Part[] }>(),
  pay: value<Exclude<Met, string> | Card>(),
  again: value<undefined | { card: string; cvc: number } | { iban: string }>(),
});
export default S.graph({ ${IDLE} });`,
};
