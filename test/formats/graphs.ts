// The graphs and keys that the stored databases were written with. They must stay as they are.
export const KEY = "a key of at least thirty-two bytes, for a fixture";

export class Money {
  cents = 0;
}

export const VALUES = {
  text: "NUL \0, a lone \ud800, 한글",
  numbers: [NaN, -0, Infinity, 2n ** 80n],
  nothing: undefined,
  when: new Date(86_400_000),
  map: new Map([["a", new Set([1])]]),
  bytes: new Uint16Array([1, 2]),
  $: "looks like a tag",
  money: Object.assign(new Money(), { cents: 5 }),
};

const S = `const S = state({ log: append<string>(), n: sum(), data: value<unknown>(null), text: value("") })
  .context<{ work: (name: string) => string }>();`;

export const SPECS = {
  child: `${S} export default S.graph({ start: "first", edges: { first: "ask", ask: END }, nodes: {
    first: (_s, { context }) => ({ log: [context.work("first")] }),
    ask: (_s, run) => ({ log: ["inner " + run.interrupt<string>("inner")] }) } });`,
  wide: `import child from "./child.js"; ${S} export default S.graph({
    start: () => ["done", "pay", "sub", "caller", send("item", 1), send("item", 2)],
    nodes: {
      done: (_s, { context }) => goto("last", { log: [context.work("done")], text: overwrite("set") }),
      pay: async (_s, run) => {
        const receipt = await run.once("charge", () => run.context.work("charge"));
        return { log: [receipt, run.interrupt<string>("one"), run.interrupt<string>("two")] };
      },
      sub: { graph: child },
      caller: async (_s, run) => ({ log: ["called " + (await run.call(child, {})).log.join()] }),
      item: { limit: 2, each: (n: number, { context }) => ({ n, log: [context.work("item " + n)] }) },
      last: { join: true, run: () => ({ n: 100 }) },
    },
    edges: { pay: "last", sub: "last", caller: "last", item: "last", last: END } });`,
  long: `${S} export default S.graph({ input: ["data"], start: "step", edges: { step: (s) => (s.n >= 40 ? END : "step") }, nodes: {
    step: (s, { context }) => ({ n: 1, log: [context.work("step " + s.n)], text: "<" + s.n + "-".repeat(40) + s.text.slice(-2) }) } });`,
  agent: `import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
    import { messages, stateTool, toolAgent } from "graphc/langchain";
    import { z } from "zod";
    const S = state({ messages: messages() }).context<{ model: BaseChatModel; work: (name: string) => string }>();
    const act = stateTool(S, { name: "act", description: "", schema: z.object({ asks: z.boolean() }) },
      ({ asks }, _s, run) => (asks ? run.interrupt<string>("tool") : run.context.work("tool")));
    export default toolAgent(S, { tools: [act], limit: 3 });`,
};
