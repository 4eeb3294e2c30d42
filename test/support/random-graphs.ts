// Random graphs, each as a graphc spec and as a LangGraph graph. They keep to what the two engines share: a router
// reads only what its own node wrote, no list of sends is empty, and a node has a `goto` or an edge but never both.
import { Annotation, Command, END, Send, START, StateGraph } from "@langchain/langgraph";
import fc from "fast-check";

/** A target, or `sends` tasks for an `each` node. */
interface Target {
  node: string;
  sends?: number;
}

interface RandomNode {
  name: string;
  kind: "edge" | "labels" | "goto" | "each";
  salt: number;
  /** The routes that it chooses from. Each leads to later nodes, so only `loop` makes a cycle. */
  routes: Target[][];
  /** Taken until the node has run `laps` times. */
  loop?: { node: string; laps: number };
}

export interface RandomGraph {
  start: Target[];
  nodes: RandomNode[];
  input: { total: number; log: string[] };
  /** How many turns of the event loop each task waits, in the order that tasks start. */
  delays: number[];
  concurrency: number | undefined;
}

/** Called by each task before it writes. */
export type Visit = (node: string, step: number) => Promise<void>;

// Their code-point order is neither the alphabet's nor that of their numbers.
const NAMES = ["a", "B", "b", "n10", "n2", "z", "Z", "_x", "é", "노드"];

const seeds = fc.record({
  kind: fc.constantFrom("edge", "edge", "labels", "goto", "each"),
  salt: fc.nat(999),
  parent: fc.nat(99),
  sends: fc.integer({ min: 1, max: 4 }),
  routes: fc.array(fc.array(fc.nat(99), { minLength: 1, maxLength: 3 }), { minLength: 1, maxLength: 3 }),
  loop: fc.option(fc.record({ to: fc.nat(99), laps: fc.integer({ min: 2, max: 4 }) }), { freq: 2, nil: undefined }),
});

export const randomGraph: fc.Arbitrary<RandomGraph> = fc
  .record({
    names: fc.shuffledSubarray(NAMES, { minLength: 8, maxLength: 8 }),
    drafts: fc.array(seeds, { minLength: 2, maxLength: 8 }),
    input: fc.record({ total: fc.nat(99), log: fc.array(fc.constantFrom("x", "y"), { maxLength: 2 }) }),
    delays: fc.array(fc.nat(4), { minLength: 7, maxLength: 7 }),
    concurrency: fc.constantFrom(undefined, undefined, 1, 2, 3),
  })
  .map(({ names, drafts, input, delays, concurrency }) => {
    const target = (index: number): Target => {
      const draft = drafts[index];
      if (!draft) return { node: END };
      return draft.kind === "each" ? { node: names[index]!, sends: draft.sends } : { node: names[index]! };
    };
    const nodes = drafts.map(({ kind, salt, routes, loop }, index): RandomNode => {
      // LangGraph runs the router of an `each` node once a task, so such a node gets a fixed edge.
      const later = Array.from({ length: drafts.length - index }, (_, n) => target(index + 1 + n)).filter(
        ({ sends }) => kind !== "each" || !sends,
      );
      const back = loop && kind !== "each" ? target(loop.to % (index + 1)) : undefined;
      return {
        name: names[index]!,
        kind,
        salt,
        routes: routes
          .slice(0, kind === "each" ? 1 : undefined)
          .map((picks) => [...new Set(picks.map((pick) => later[pick % later.length]!))]),
        ...(back && !back.sends ? { loop: { node: back.node, laps: loop!.laps } } : {}),
      };
    });
    const start = [target(0)];
    for (let index = 1; index < nodes.length; index++) {
      const own = target(index);
      const earlier = nodes.slice(0, index).filter(({ kind }) => kind !== "each" || !own.sends);
      const routes = [start, ...earlier.flatMap((node) => node.routes)];
      if (routes.flat().some(({ node }) => node === own.node)) continue;
      routes[drafts[index]!.parent % routes.length]!.push(own);
    }
    return { start, nodes, input: { total: input.total, log: [...input.log] }, delays, concurrency };
  });

const quote = JSON.stringify;
const hasSends = (route: Target[]) => route.some(({ sends }) => sends);

function routeText(route: Target[], seed: string) {
  const items = route.flatMap(({ node, sends }) =>
    sends ? Array.from({ length: sends }, (_, n) => `send(${quote(node)}, ${seed} + ${n})`) : [quote(node)],
  );
  const named = items.map((item) => (item === quote(END) ? "END" : item));
  return named.length === 1 && !hasSends(route) ? named[0]! : `[${named.join(", ")}]`;
}

/** An expression for one of a node's routes, by `pick`, or for its loop while `laps` is short. */
function choiceText({ routes, loop }: RandomNode, pick: string, laps: string, text: (index: number) => string) {
  const tests = routes.slice(1).map((_, n) => `${pick} % ${routes.length} === ${n + 1} ? ${text(n + 1)} : `);
  return `${loop ? `${laps} < ${loop.laps} ? ${text(-1)} : ` : ""}${tests.join("")}${text(0)}`;
}

/** The graph as a spec, without its imports. Its context is `{ visit, mix }`. */
export function specOf({ start, nodes }: RandomGraph) {
  const fields: string[] = [];
  const bodies: string[] = [];
  const edges: string[] = [];
  nodes.forEach((node, index) => {
    const { kind, salt, routes, loop } = node;
    const name = quote(node.name);
    const visit = `await run.context.visit(${name}, run.step);`;
    const writes = `log: [${name} + n], total: n % 7, hash: n, bag: { ["k" + (n % 3)]: n }`;
    const route = (at: number) => (at < 0 ? [{ node: loop!.node }] : routes[at]!);
    if (kind === "each") {
      bodies.push(`${name}: { each: async (n: number, run) => { ${visit} return { ${writes} }; } }`);
      edges.push(`${name}: ${routeText(routes[0]!, "")}`);
      return;
    }
    const [pick, laps] = [`s.pick${index}`, `s.laps${index}`];
    fields.push(`pick${index}: value<number>(0), laps${index}: sum()`);
    const update = `{ ${writes}, pick${index}: n, laps${index}: 1 }`;
    const jump = choiceText(node, "n", `${laps} + 1`, (at) => `goto(${routeText(route(at), "n")}, ${update})`);
    const n = `const n = run.context.mix(s.hash, s.total, s.log.length, ${salt});`;
    const body = `async (s, run) => { ${visit} ${n} return ${kind === "goto" ? jump : update}; }`;
    // Half of the loops have a limit that no run reaches. The rest run under the bound proved from their counter.
    bodies.push(`${name}: ${loop && (kind === "goto" || salt % 2) ? `{ limit: 200, run: ${body} }` : body}`);
    if (kind === "goto") return;
    if (kind === "labels" && !routes.some(hasSends)) {
      const rows = [...(loop ? [-1] : []), ...routes.keys()].map((at) => `"to${at}": ${routeText(route(at), "")}`);
      const label = choiceText(node, pick, laps, (at) => `"to${at}"`);
      edges.push(`${name}: { route: (s) => ${label}, to: { ${rows.join(", ")} } }`);
    } else {
      const isFixed = !loop && routes.length === 1 && !hasSends(routes[0]!);
      edges.push(
        `${name}: ${isFixed ? "" : "(s) => "}${choiceText(node, pick, laps, (at) => routeText(route(at), pick))}`,
      );
    }
  });
  return `export default state({
  log: append<string>(), total: sum(), bag: merge<Record<string, number>>(),
  hash: reducer((hash: number, n: number) => (hash * 31 + n) % 1000003, 7),
  ${fields.join(",\n  ")}
}).context<{ visit(node: string, step: number): Promise<void>; mix(...parts: number[]): number }>().graph({
  input: ["total", "log"],
  start: ${hasSends(start) ? "(s) => " : ""}${routeText(start, "s.total")},
  nodes: {\n    ${bodies.join(",\n    ")}\n  },
  edges: {\n    ${edges.join(",\n    ")}\n  },
});\n`;
}

/** Makes what a node writes, and where it goes, hang on the order of every earlier write. */
export function mix(...parts: number[]) {
  return parts.reduce((mixed, part) => (mixed * 131 + part) % 9973, 0);
}

/** The same graph, compiled by LangGraph. */
export function langGraphOf({ start, nodes }: RandomGraph, visit: Visit) {
  const field = (initial: unknown, reducer: (current: any, write: any) => unknown) =>
    Annotation<any>({ reducer, default: () => initial });
  const fields: Record<string, any> = {
    log: field([], (log, items) => log.concat(items)),
    total: field(0, (a, b) => a + b),
    bag: field({}, (a, b) => ({ ...a, ...b })),
    hash: field(7, (hash, n) => (hash * 31 + n) % 1000003),
  };
  nodes.forEach(({ kind }, index) => {
    if (kind === "each") return;
    fields[`pick${index}`] = field(0, (_, write) => write);
    fields[`laps${index}`] = field(0, (a, b) => a + b);
  });
  const targets = (route: Target[], seed: number) =>
    route.flatMap<string | Send>(({ node, sends }) =>
      sends ? Array.from({ length: sends }, (_, n) => new Send(node, { n: seed + n })) : [node],
    );
  const builder: any = new StateGraph(Annotation.Root(fields));
  nodes.forEach(({ name, kind, salt, routes, loop }, index) => {
    const choose = (pick: number, laps: number) =>
      loop && laps < loop.laps ? [loop.node] : targets(routes[pick % routes.length]!, pick);
    builder.addNode(name, async (s: any, config: any) => {
      await visit(name, config.metadata.langgraph_step);
      const n = kind === "each" ? s.n : mix(s.hash, s.total, s.log.length, salt);
      const writes = { log: [name + n], total: n % 7, hash: n, bag: { [`k${n % 3}`]: n } };
      if (kind === "each") return writes;
      const update = { ...writes, [`pick${index}`]: n, [`laps${index}`]: 1 };
      return kind === "goto" ? new Command({ update, goto: choose(n, s[`laps${index}`] + 1) }) : update;
    });
    if (kind === "each") for (const { node } of routes[0]!) builder.addEdge(name, node);
    else if (kind !== "goto")
      builder.addConditionalEdges(name, (s: any) => choose(s[`pick${index}`], s[`laps${index}`]));
  });
  return builder.addConditionalEdges(START, (s: any) => targets(start, s.total)).compile();
}
