// The graphs of the suite, in the words of one library.
import type { Driver } from "./driver.js";

/** A plain tool and a test of `approve` have no context, so a test reaches them through this. */
export const HOOKS = `export const hooks = {} as {
  ran(what: string): unknown;
  needs(args: any, s: any): boolean;
  count(text: string): number;
  calling(): any;
};`;

export const [SMALL, LARGE] = [400, 4000];

export function specsFor({ imports, tool, stateTool, tools }: Driver) {
  const city = "z.object({ city: z.string() })";
  const sum = 'z.object({ cents: z.coerce.number().positive(), currency: z.string().default("USD") })';
  const shared = `${imports}
    import { z } from "zod";
    import { hooks } from "../hooks.js";
    const S = state({ messages: messages(), ceiling: value(100), notes: append<string>() }).context<{ model: Model }>();
    const weather = ${tool("weather", city, 'async ({ city }) => { await hooks.ran(city); return "sun in " + city; }')};
    const refund = ${tool("refund", sum, 'async ({ cents, currency }) => { await hooks.ran(cents + " " + currency); return "paid " + cents; }')};
    const note = ${stateTool("note", city, '({ city }, s) => ({ content: "had " + s.notes.length, update: { notes: [city] } })')};
    const finish = ${stateTool("finish", "z.object({})", '() => ({ content: "finished", goto: END })')};
    const book = ${stateTool("book", city, '({ city }, _s, run) => "told " + JSON.stringify(run.interrupt<unknown>("Book " + city + "?"))')};
    const retry = { attempts: 2, delay: 1 };`;
  const around = (inner: string) => `import inner from "./${inner}.js";
    export default S.graph({ start: "agent", nodes: { agent: { graph: inner } }, edges: { agent: END } });`;
  const trimming = (more: string) => `export default toolAgent(S, { tools: ${tools("weather")}, limit: 3, ${more} });`;
  const answering = (more: string) =>
    `toolAgent(S, { tools: ${tools("weather", "finish")}, limit: { max: 3, else: END }, ${more} })`;

  const specs = {
    agent: `export default toolAgent(S, {
      tools: ${tools("weather", "note", "finish", "book")}, limit: 3, prompt: "Be brief.", retry });`,
    handing: `const transfer = ${stateTool("transfer", "z.object({})", '() => ({ content: "moved", goto: "billing" })')};
      export default S.graph({ start: "tools", edges: { tools: END, billing: END },
        nodes: { tools: toolNode(${tools("transfer", "note")}), billing: () => ({ notes: ["billing"] }) } });`,
    borrowing: `export default toolAgent(state({ messages: messages() }).context<{ model: Model; tools: ToolSet }>(), {
      tools: (run) => run.context.tools, limit: 3, approve: { weekday: (args: any) => args.date < "2000" } });`,

    approving: `export default toolAgent(S, { tools: ${tools("weather", "refund", "book")}, limit: 4,
      approve: { refund: (args, s) => hooks.needs(args, s), book: (args, s) => hooks.needs(args, s) } });`,
    approvingInside: around("approving"),
    approvingDeeper: around("approvingInside"),
    replaying: `const run = toolNode(${tools("refund")}, { approve: { refund: true } });
      export default S.graph({ start: "both", edges: { both: END },
        nodes: { both: (s, own) => run({ ...s, messages: [hooks.calling()] }, own) } });`,

    trimming: trimming(`prompt: "Be brief.", history: { maxTokens: ${SMALL} }`),
    counting: trimming(`history: { maxTokens: ${LARGE}, summarize: true, countTokens: (text) => hooks.count(text) }`),
    summarizing: trimming(`prompt: "Be brief.", retry, history: { maxTokens: ${SMALL}, summarize: true }`),
    summarizingInside: around("summarizing"),
    prompting: trimming(`history: { maxTokens: ${SMALL}, summarize: true }, prompt: (s) => [
      { role: "system" as const, content: "Be brief." }, { role: "user" as const, content: "An example" },
      { role: "assistant" as const, content: "Its answer" }, ...s.messages, { role: "user" as const, content: "Be kind." }]`),

    answering: `export default ${answering(`response: z.object({ city: z.string(), days: z.coerce.number().default(1) })`)};`,
    listing: `export default ${answering("response: z.array(z.string())")};`,
    answeringInside: `const agent = ${answering(`response: ${city}, input: ["messages"]`)};
      export default state({ ...S.fields, response: value<{ city: string }>() }).context<{ model: Model }>()
        .graph({ start: "agent", nodes: { agent: { graph: agent } }, edges: { agent: END } });`,
    answeringCalled: `const agent = ${answering(`response: ${city}`)};
      export default S.graph({ start: "ask", edges: { ask: END }, nodes: {
        ask: async (s, run) => ({ notes: [(await run.call(agent, { messages: s.messages })).response?.city ?? "none"] }) } });`,
  };
  return Object.fromEntries(Object.entries(specs).map(([name, text]) => [name, `${shared}\n${text}`])) as typeof specs;
}
