// Random specs with model calls in every position. A graph is a row of parts, each of which leads to the next.
import { Dice } from "./dice.js";
import { CallWriter } from "./model-calls.js";

export interface CostlySpec {
  /** It needs the DSL imported, and the helpers of model-calls.ts beside its folder. */
  source: string;
  forms: string[];
  /** With those of the graphs inside it. */
  nodes: number;
  /** It pauses, or a later run can differ from the first. */
  needsThread: boolean;
}

const IMPORTS = `import { StringOutputParser } from "@langchain/core/output_parsers";
import { tool } from "@langchain/core/tools";
import { messages, toolAgent } from "graphc/langchain";
import { z } from "zod";
import { ask, retrying, TOPICS, Writer, type Context } from "../helpers.js";`;

interface Draft {
  /** The nodes that it is inside, as in "a/b/". */
  prefix: string;
  depth: number;
  nodes: string[];
  edges: string[];
}

/** What a node has beside its model calls. */
interface Extras {
  options?: string[];
  before?: string;
  after?: string;
  isEach?: boolean;
}

const fn = (first: string, body: string) => `async (${first}, run) => { const c = run.context, m = c.model; ${body} }`;

class SpecWriter extends CallWriter {
  readonly fields = ["messages: messages()"];
  readonly children: string[] = [];
  nodes = 0;

  graph(prefix: string, depth: number, parts: number): string {
    const draft: Draft = { prefix, depth, nodes: [], edges: [] };
    let next = "END";
    for (let part = 0; part < parts; part++) next = `"${this.part(draft, next)}"`;
    const start = this.dice.chance(12) ? this.router(`${prefix}__start__`, next, 100) : next;
    return `S.graph({\nstart: ${start},\nnodes: {\n${draft.nodes.join(",\n")}\n},\nedges: {\n${draft.edges.join(",\n")}\n},\n})`;
  }

  /** Adds some nodes that lead to `next`, and gives the name of the first. */
  private part(draft: Draft, next: string): string {
    const { dice } = this;
    const name = this.name("a");
    const at = draft.prefix + name;
    const other = (to: string, extras?: Extras, own = this.name("a")) => (
      this.node(draft, own, to, extras),
      `"${own}"`
    );
    const add = (edge: string | undefined, extras?: Extras) => this.node(draft, name, edge, extras);
    const back = () => (dice.chance(50) ? `"${name}"` : other(`"${name}"`));
    const child = (text: string) => (this.children.push(`const ${name}Child = ${text};`), `${name}Child`);
    const inner = () => child(this.graph(`${at}/`, draft.depth + 1, dice.int(1, 2)));
    const subgraph = (graph: string) => {
      this.nodes++;
      draft.nodes.push(`${name}: { ${[`graph: ${graph}`, ...this.retry()].join(", ")} }`);
      draft.edges.push(`${name}: ${next}`);
    };
    this.oneOf<void>({
      node: () => add(dice.chance(30) ? this.router(at, next, 100) : next),
      fork: () => add(this.router(at, `${this.coin(at)} ? ${other(next)} : ${dice.chance(60) ? other(next) : next}`)),
      onError: () => add(next, { options: [`onError: ${this.router(at, other(next))}`] }),
      "limit and else": () => {
        const limit = `limit: { max: ${dice.int(2, 3)}, else: ${dice.chance(50) ? other(next) : next} }`;
        add(this.router(at, `${this.coin(at)} ? ${next} : ${back()}`), { options: [limit] });
      },
      goto: () => {
        const leaving = `if (${this.coin(at)}) { ${this.statements(at, 0)} return goto(${next}); }`;
        add(undefined, { options: [`limit: ${dice.int(2, 3)}`], after: `${leaving} return goto(${back()});` });
      },
      counter: () => {
        const field = this.name("k");
        this.fields.push(`${field}: sum()`);
        const test = `s.${field} ${dice.of(["===", ">=", "<"])} 1`;
        const before = dice.chance(50) ? `if (${test}) { ${this.statements(at, 0)} }` : "";
        add(this.router(at, `s.${field} >= ${dice.int(2, 3)} ? ${next} : ${back()}`), {
          before,
          after: `return { ${field}: 1 };`,
        });
      },
      "side by side": () => {
        const join = other(next, { options: ["join: true"] });
        add(`[${other(join)}, ${other(dice.chance(30) ? other(join) : join)}]`);
      },
      "fan-out": () => {
        const [list, options] = dice.of([
          ['["a", "b"]', []],
          [this.slice(at), []],
          [`c.list(${this.place(at)})`, ["limit: 3"]],
        ] as const);
        const onError = dice.chance(25) ? [`onError: ${other(next)}`] : [];
        const each = other(next, { isEach: true, options: [...options, ...onError] });
        add(this.router(at, `${list}.map((item) => send(${each}, item))`));
      },
      pause: () => {
        const pause = `${dice.chance(30) ? `if (${this.coin(at)}) ` : ""}run.interrupt("${name}");`;
        add(next, dice.chance(50) ? { before: pause } : { after: pause });
      },
      ...(draft.depth < 2 && {
        subgraph: () => subgraph(inner()),
        "run.call": () => {
          const call = `await run.call(${inner()}, {});`;
          add(next, {
            before: dice.of([call, call, `if (${this.coin(at)}) ${call}`, `for (const _ of TOPICS) ${call}`]),
          });
        },
        toolAgent: () => {
          this.nodes += 2;
          const tools = '[tool(() => "done", { name: "look", schema: z.object({}) })]';
          const options = [`limit: ${dice.int(2, 4)}`, `prompt: ${this.place(`${at}/model`)}`, `tools: ${tools}`];
          subgraph(child(`toolAgent(S, { ${[...options, ...this.retry()].join(", ")} })`));
        },
      }),
    });
    return name;
  }

  private node(draft: Draft, name: string, edge: string | undefined, extras: Extras = {}) {
    const { dice } = this;
    const { before = "", after = "", isEach = false } = extras;
    const at = draft.prefix + name;
    const options = [...(extras.options ?? []), ...this.retry()];
    const calls = dice.chance(80) ? this.statements(at, dice.int(0, 2)) : "";
    // A node that is ready for a failure has something that can fail.
    const check =
      /onError|retry/.test(options.join()) && (!calls || dice.chance(50)) ? `c.check(${this.place(at)});` : "";
    const body = `${before} ${calls} ${check} ${after}`;
    // Each task of a fan-out has places of its own.
    const work = isEach ? fn("item: string", body.replaceAll(/\|(\d+)"/g, '|$1" + item')) : fn("s", body);
    this.nodes++;
    draft.nodes.push(`${name}: { ${[...options, `${isEach ? "each" : "run"}: ${work}`].join(", ")} }`);
    if (edge) draft.edges.push(`${name}: ${edge}`);
  }

  private retry(): string[] {
    if (!this.dice.chance(15)) return [];
    this.forms.add("retry");
    return [`retry: { attempts: ${this.dice.int(2, 3)}, delay: 0 }`];
  }

  private router(node: string, route: string, percentCalling = 25): string {
    const calls = this.dice.chance(percentCalling) ? this.statements(node, this.dice.int(0, 1)) : "";
    if (calls) this.forms.add("router");
    return fn("s", `${calls} return ${route};`);
  }
}

/** The same seed and index give the same spec. */
export function costlySpec(seed: number, index: number): CostlySpec {
  const dice = new Dice(seed, index);
  const writer = new SpecWriter(dice);
  const graph = writer.graph("", 0, dice.int(1, 4));
  const state = `const S = state({ ${writer.fields.join(", ")} }).context<Context>();`;
  return {
    source: [IMPORTS, state, ...writer.children, `export default ${graph};`].join("\n"),
    forms: [...writer.forms],
    nodes: writer.nodes,
    needsThread: writer.forms.has("pause") || writer.forms.has("counter"),
  };
}
