// Graphs whose nodes call the context's `on`, and a model for that to spend on.
import { setImmediate } from "node:timers/promises";
import { logging } from "../runtime/support.js";
import { buildGraphs } from "../support/project.js";

const S = logging("n: value(0)");
const graph = (body: string, imports = "") => `${imports}${S} export default S.graph({ ${body} });`;
const FAN = 'start: (s) => Array.from({ length: s.n }, (_, n) => send("item", n))';
const CAPPED = 'import capped from "./capped.js";';
const READ = "const read = (_: unknown, run: Run) => ({ log: [String(run.usage.usd)] });";

const SPECS = {
  modelless: graph(`start: "a", nodes: { a: () => ({ log: ["a"] }) }, edges: { a: END }`),
  unmetered: graph(
    `start: "a", nodes: { a: () => ({ log: [parsed("a")] }) }, edges: { a: END }`,
    'import { z } from "zod"; const parsed = (text: string) => z.string().parse(text);',
  ),
  chain: graph(`budget: {}, start: "a", nodes: { a: note, b: note }, edges: { a: "b", b: END }`),
  reading: graph(`budget: {}, start: "a", nodes: { a: note, b: read }, edges: { a: "b", b: END }`, READ),
  fan: graph(`budget: {}, ${FAN}, nodes: { item: { each: item, limit: 5000 } }, edges: { item: END }`),
  routed: graph(`budget: {}, start: "a", nodes: { a: note },
    edges: { a: async (_, run) => { await run.context.on?.(run, "router"); return END; } }`),
  retried: graph(`budget: {}, start: "a", edges: { a: END },
    nodes: { a: { run: note, timeout: 1000, retry: { attempts: 3, delay: 1, when: () => true } } }`),
  declared: graph(
    `start: "a", nodes: { a: { run: note, calls: 2, retry: { attempts: 2, delay: 1 } } }, edges: { a: END }`,
  ),
  capped: graph(`budget: { calls: 2 }, input: [], output: ["log"], start: "x",
    nodes: { x: note, y: note }, edges: { x: "y", y: END }`),
  lifelong: graph(
    `budget: { calls: 3, per: "thread" }, input: [], output: ["log"], start: "x", nodes: { x: note }, edges: { x: END }`,
  ),
  twice: graph(
    `start: "one", nodes: { one: { graph: capped }, two: async (_, run) => await run.call(capped, {}) }, edges: { one: "two", two: END }`,
    CAPPED,
  ),
  visiting: graph(
    `start: "sub", nodes: { sub: { graph: lifelong } }, edges: { sub: END }`,
    'import lifelong from "./lifelong.js";',
  ),
  enclosed: graph(`start: "sub", nodes: { sub: { graph: capped, calls: 1 } }, edges: { sub: END }`, CAPPED),
  rescued: graph(
    `start: "sub", edges: { sub: END, rescue: END }, nodes: {
      sub: { graph: capped, retry: { attempts: 3, delay: 1 }, onError: "rescue" },
      rescue: (_, run) => ({ log: [(run.error as { code: string }).code] }) }`,
    CAPPED,
  ),
};

type Name = keyof typeof SPECS;

/** A subgraph must be named beside its parent. */
export const build = (...names: Name[]) =>
  buildGraphs(Object.fromEntries(names.map((name) => [name, SPECS[name]])) as typeof SPECS);

/** A call of `ask` costs a cent for each input token, and nothing for its output. */
export const prices = { fake: { input: 10_000, output: 0 } };

/** Counts the requests that have left, and the most that were under way at once. */
export function fakeModel() {
  const model = {
    requests: 0,
    underWay: 0,
    widest: 0,
    ask: (run: any, inputTokens = 10, during: () => unknown = setImmediate, name = "fake") =>
      run.spend(
        name,
        async () => {
          model.requests++;
          model.widest = Math.max(model.widest, ++model.underWay);
          try {
            await during();
          } finally {
            model.underWay--;
          }
          return { inputTokens, outputTokens: 0 };
        },
        (usage: object) => usage,
      ),
    runaway: async (run: any): Promise<never> => {
      for (;;) await model.ask(run);
    },
  };
  return model;
}

export const used = (calls: number, inputTokens: number, usd: number | null, more = {}) => ({
  calls,
  inputTokens,
  outputTokens: 0,
  usd,
  ...more,
});
