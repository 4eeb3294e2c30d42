import { logging } from "../runtime/support.js";
import { buildGraphs } from "../support/project.js";

const S = logging("n: value(0), text: value('')");
const graph = (body: string, imports = "") => `${imports}${S} export default S.graph({ ${body} });`;
const INNER = 'import inner from "./inner.js";';
const FAN = 'start: (s) => Array.from({ length: s.n }, (_, n) => send("item", n))';

const SPECS = {
  chain: graph(`start: "a", nodes: { a: note, b: note, c: note }, edges: { a: "b", b: "c", c: END }`),
  fan: graph(`${FAN}, nodes: { item: { each: item, limit: 5000 }, after: note }, edges: { item: "after", after: END }`),
  inner: graph(`input: ["n"], output: ["log"], ${FAN},
    nodes: { item: { each: item, limit: 500 }, last: note }, edges: { item: "last", last: END }`),
  outer: graph(
    `start: ["side", "sub"], nodes: { side: note, sub: { graph: inner }, end: { run: note, join: true } },
    edges: { side: "end", sub: "end", end: END }`,
    INNER,
  ),
  deep: graph(
    `start: ["left", "right"], nodes: { left: { graph: outer }, right: { graph: inner }, lap: { run: note, limit: 2 } },
    edges: { left: "lap", right: "lap", lap: (s) => (s.log.includes("lap", s.log.indexOf("lap") + 1) ? END : ["left", "right"]) }`,
    `${INNER} import outer from "./outer.js";`,
  ),
  rescued: graph(
    `start: "sub", nodes: { sub: { graph: inner, onError: "rescue" }, rescue: note }, edges: { sub: END, rescue: END }`,
    INNER,
  ),
  retried: graph(
    `start: "sub", nodes: { sub: { graph: inner, retry: { attempts: 2, delay: 1 } } }, edges: { sub: END }`,
    INNER,
  ),
  caller: graph(
    `start: "call", edges: { call: END }, nodes: { call: async (s, run) => ({
      log: (await Promise.all([run.call(inner, { n: s.n }), run.call(inner, { n: 1 })])).flatMap(({ log }) => log) }) }`,
    INNER,
  ),
  guarded: graph(`start: "a", edges: { a: END, rescue: END }, nodes: {
    a: { run: note, retry: { attempts: 3, delay: 1 }, timeout: 400, onError: "rescue" },
    rescue: (_, run) => ({ text: String(run.error) }) }`),
  loop: graph(
    `start: "a", nodes: { a: { run: note, limit: 5 } }, edges: { a: (s) => (s.log.length < s.n ? "a" : END) }`,
  ),
  counted: `export default state({ n: sum() }).context<{ on(): 1 }>().graph({ input: [], start: "a",
    nodes: { a: (_, run) => ({ n: run.context.on() }) }, edges: { a: (s) => (s.n < 3 ? "a" : END) } });`,
  long: graph(
    `start: "a", nodes: { a: { run: note, limit: 5000 } }, edges: { a: (s) => (s.log.length < s.n ? "a" : END) }`,
  ),
  routed: graph(`start: "a", nodes: { a: note, b: note },
    edges: { a: async (_, run) => { await run.context.on?.(run, "router"); return "b"; }, b: END }`),
  free: `export default state({ log: append<string>(), text: value<unknown>(""), odd: reducer((_: unknown, n: number) => (n ? () => n : n) as unknown, 0) })
    .context<{ on(run: unknown): Promise<{ log?: string[] }> }>().graph({ start: ["a", "b"],
    nodes: { a: (_, run) => run.context.on(run), b: (_, run) => run.context.on(run) }, edges: { a: END, b: END } });`,
};

type Name = keyof typeof SPECS;

/** Builds the graphs that are named, or all. */
export const build = (...names: Name[]) =>
  buildGraphs(
    names.length > 0 ? (Object.fromEntries(names.map((name) => [name, SPECS[name]])) as typeof SPECS) : SPECS,
  );
