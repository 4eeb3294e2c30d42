// Graphs with rules, and threads on them that log what has really run.
import { randomUUID } from "node:crypto";
import { createCheckpointer, memoryStorage, type CheckpointerOptions, type ThreadStorage } from "graphc";
import { expect } from "vitest";
import { collect, failure } from "../runtime/support.js";

/** The start of a spec. Its nodes tell the context's `on` what they do. */
export const PRELUDE = `
  import type { Run } from "graphc";
  type Context = { on?: (node: string, amount: number) => void | Promise<void> };
  const S = state({ amount: value(0), approved: value(false), items: append<number>(), note: value("") }).context<Context>();
  const told = async (s: { amount: number }, run: Run<Context>) => { await run.context.on?.(run.node, s.amount); };
  const ask = S.node(async (s, run) => {
    const approved = run.interrupt<boolean>("Pay " + s.amount + "?");
    await told(s, run);
    return { approved };
  });
  const side = S.node(async (s, run) => { run.interrupt("side"); await told(s, run); });
  const RULE = { after: "approve", fresh: true, unchanged: ["amount", "items"] } as const;`;

/** `approve`, and then `pay`. The strings go into the graph's `nodes`, and into the graph. */
export function payment(nodes = "", more = "", imports = "") {
  const own = (name: string, text: string) => (new RegExp(`\\b${name}:`).test(text) ? "" : `${name}: `);
  const approve = own("approve", nodes) && "approve: ask,";
  const pay = own("pay", nodes) && "pay: told,";
  const start = own("start", more) && 'start: "approve",';
  const edges = own("edges", more) && 'edges: { approve: "pay", pay: END },';
  const rules = own("rules", more) && "rules: { pay: RULE },";
  return `${imports} ${PRELUDE}
    export default S.graph({ ${start} nodes: { ${approve} ${pay} ${nodes} }, ${edges} ${rules} ${more} });`;
}

/** A graph of one node. */
export const single = (name: string, node: string) =>
  `${PRELUDE} export default S.graph({ start: "${name}", nodes: { ${name}: ${node} }, edges: { ${name}: END } });`;

/** Options that make some nodes throw once they have started. */
export const failing = (...nodes: string[]) => ({
  hook(at: string) {
    if (nodes.includes(at)) throw new Error("boom");
  },
});

export function threadOn(graph: any, storage: ThreadStorage = memoryStorage(), saving: CheckpointerOptions = {}) {
  const checkpointer = createCheckpointer(storage, saving);
  const id = randomUUID();
  const ran: string[] = [];
  const under = (build: any) => {
    const bound = build.with({ thread: id, checkpointer });
    return {
      id,
      ran,
      checkpointer,
      graph: bound,
      /** The amounts that `pay` has started with. */
      paid: () => ran.flatMap((line) => (line.startsWith("pay ") ? Number(line.slice(4)) : [])),
      invoke(input: unknown, { hook, ...options }: any = {}): Promise<any> {
        const on = (node: string, amount: number) => (ran.push(`${node} ${amount}`), hook?.(node));
        return bound.invoke(input, { context: { on }, ...options });
      },
      edit: (update: object, options?: object): Promise<any> => bound.updateState(update, options),
      state: (): Promise<any> => bound.getState(),
      /** Oldest first. */
      history: async () => (await collect(bound.getStateHistory())).reverse(),
      /** The same thread, under another build. */
      under,
    };
  };
  return under(graph);
}

export const asked = (result: any) => result.__interrupt__?.map(({ value }: any) => value);
export const idOf = (result: any, value?: unknown): string =>
  result.__interrupt__.find((one: any) => value === undefined || one.value === value).id;

export async function expectRefusal(call: Promise<unknown>, node: string, why: string) {
  const error = await failure(call);
  expect(error).toMatchObject({ code: "rule", node, message: expect.stringContaining(why) });
  return error;
}
