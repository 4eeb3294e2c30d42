// Random specs, as source. All that a node or router decides freely it takes from the context, so a test can try every run.
// Most loops get a guard that should end them, and stray writes and edges then spoil some of those guards.
import fc from "fast-check";

/** What the specs take as their context. */
export interface Probe {
  /** A free choice, from 0 to `options - 1`. */
  pick(options: number): number;
  /** Called by each task. A node inside a subgraph gives no step. */
  visit(node: string, step?: number): void;
  /** Called with each read of the field that has no initial value. */
  see(text: string): void;
  /** What a node throws to take its `onError`. */
  fail(): Error;
}

const PROBE =
  "{ pick(options: number): number; visit(node: string, step?: number): void; see(text: string): void; fail(): Error }";

class Dice {
  constructor(private readonly generate: fc.GeneratorValue) {}
  int = (min: number, max: number) => min + (this.generate(anyNumber) % (max - min + 1));
  chance = (percent: number) => this.int(0, 99) < percent;
  of = <T>(items: readonly T[]) => items[this.int(0, items.length - 1)]!;
}
const anyNumber = () => fc.noBias(fc.nat());

interface Counter {
  name: string;
  kind: "sum" | "value";
  initial: number;
  direction: 1 | -1;
}

interface Draft {
  name: string;
  kind: "run" | "each" | "graph";
  /** By field, as entries of an object literal. */
  writes: Map<string, string>;
  /** Statements that come before the last `return`. */
  statements: ((update: string) => string)[];
  options: Map<string, string>;
  /** An expression of `s` and `c`. */
  route: string;
}

const COIN = "c.pick(2) === 0";

class Writer {
  private readonly nodes: Draft[];
  private readonly counters: Counter[] = [];
  private readonly forks: boolean;
  /** Crowded with forks, joins and limits, since the faults of a proof hide where those meet. */
  private readonly dense: boolean;

  constructor(private readonly dice: Dice) {
    this.forks = dice.chance(60);
    this.dense = this.forks && dice.chance(35);
    this.nodes = Array.from({ length: dice.int(2, 7) }, (_, at) => ({
      name: `n${at}`,
      kind: at > 0 && this.forks && dice.chance(14) ? "each" : dice.chance(7) ? "graph" : "run",
      writes: new Map(),
      statements: [],
      options: new Map(),
      route: "END",
    }));
  }

  source() {
    const { dice, nodes } = this;
    nodes.forEach((node, at) => (node.route = this.forward(at)));
    const start = this.forks && dice.chance(this.dense ? 60 : 25) ? this.fork(-1) : '"n0"';
    for (let loops = dice.of([0, 1, 1, 1, 2, 2, 2, 3]); loops > 0; loops--) this.addLoop();
    nodes.forEach((node, at) => this.addExtras(node, at));

    const fields = [
      ...this.counters.map(
        ({ name, kind, initial }) => `${name}: ${kind === "sum" ? kind : "value<number>"}(${initial})`,
      ),
      "done: value<boolean>(false)",
      'note: value<string>("")',
      "text: value<string>()",
    ];
    const shown = [...this.counters.map(({ name }) => name), "done", "note", "text"];
    return `const S = state({ ${fields.join(", ")} }).context<${PROBE}>();
${nodes.map((node) => (node.kind === "graph" ? this.subgraph(node) : "")).join("")}export default S.graph({
  ${dice.chance(15) ? `output: ${JSON.stringify(shown)},` : ""}
  start: ${edge(start)},
  nodes: {
${nodes.map((node) => `    ${node.name}: ${this.node(node)},`).join("\n")}
  },
  edges: {
${nodes.map(({ name, route }) => `    ${name}: ${edge(route)},`).join("\n")}
  },
});
`;
  }

  /** A route to one node, or to the end if there is none at that index. */
  private to(at: number): string {
    const node = this.nodes[at];
    if (node?.kind !== "each") return node ? `"${node.name}"` : "END";
    const one = `send("${node.name}", 0)`;
    const list = `Array.from({ length: c.pick(3) }).map(() => ${one})`;
    return this.dice.of([one, `[${one}, ${one}]`, list, list]);
  }

  /** The name of a node that takes no payload, or `END`. */
  private plain(from: number, to = this.nodes.length): string {
    const at = this.dice.int(from, to);
    return this.nodes[at]?.kind === "each" ? "END" : this.to(at);
  }

  private fork(at: number): string {
    const other = this.plain(Math.min(at + 2, this.nodes.length));
    const first = this.nodes[at + 1]?.kind === "each" ? `send("n${at + 1}", 0)` : this.to(at + 1);
    const targets = [...new Set([first, other, ...(this.dice.chance(20) ? [this.plain(at + 1)] : [])])];
    return `[${targets.join(", ")}]`;
  }

  private forward(at: number): string {
    const { dice } = this;
    if (at === this.nodes.length - 1) return "END";
    if (this.forks && dice.chance(this.dense ? 55 : 35))
      return dice.chance(25) ? `${COIN} ? ${this.fork(at)} : ${this.to(at + 1)}` : this.fork(at);
    if (!dice.chance(30)) return this.to(at + 1);
    const test = dice.chance(20) ? "s.done" : COIN;
    return `${test} ? ${this.to(at + 1)} : ${this.to(dice.int(at + 2, this.nodes.length))}`;
  }

  private counter(): Counter {
    const { dice, counters } = this;
    if (counters.length > 0 && dice.chance(25)) return dice.of(counters);
    const [kind, direction] = [dice.of(["sum", "value"] as const), dice.of([1, 1, -1] as const)];
    counters.push({ name: `k${counters.length}`, kind, direction, initial: dice.of([0, 0, 1, 3]) });
    return counters.at(-1)!;
  }

  /** A test that holds while the counter is short of a constant. */
  private isShort({ name, initial, direction }: Counter): string {
    const end = initial + direction * this.dice.int(1, 4);
    const [short, past] = direction > 0 ? ["<", ">"] : [">", "<"];
    return this.dice.of([
      `s.${name} ${short} ${end}`,
      `s.${name} ${short}= ${end}`,
      `!(s.${name} ${past}= ${end})`,
      `${end} ${past} s.${name} + ${direction}`,
    ]);
  }

  private write(node: Draft, field: string, text: string, percentSure = 100) {
    const entry = `${field}: ${text}`;
    node.writes.set(field, this.dice.chance(percentSure) ? entry : `...(${COIN} ? { ${entry} } : {})`);
  }

  private move(node: Draft, { name, kind, direction }: Counter, sign = 1) {
    const by = direction * sign;
    const amount = this.dice.of([`${by}`, `${by}`, `${by}`, `${by * 2}`, `(${COIN} ? ${by} : ${by * 2})`]);
    if (kind === "sum") this.write(node, name, amount, 95);
    else if (node.kind !== "each") this.write(node, name, `s.${name} + ${amount}`, 95);
  }

  private reset(node: Draft, { name, kind, initial, direction }: Counter) {
    const to = initial - direction * this.dice.of([0, 0, 0, 1, 2]);
    this.write(node, name, kind === "sum" ? `overwrite(${to})` : `${to}`, 85);
  }

  private addLoop() {
    const { dice, nodes } = this;
    const tail = dice.int(0, nodes.length - 1);
    const head = dice.int(Math.max(0, tail - 3), tail);
    const [last, inside] = [nodes[tail]!, nodes[dice.of([head, tail, dice.int(head, tail)])]!];
    const outside = nodes[dice.of([Math.max(0, head - 1), dice.int(0, nodes.length - 1)])]!;
    const back =
      this.forks && dice.chance(15) && nodes[head]!.kind !== "each"
        ? `[${this.to(head)}, ${this.plain(tail + 1)}]`
        : this.to(head);
    const branch = (test: string) => void (last.route = `${test} ? ${back} : (${last.route})`);

    if (dice.chance(40)) {
      const otherwise = dice.chance(65) ? `, else: ${this.plain(dice.chance(85) ? tail + 1 : 0)}` : "";
      const per = outside !== inside && dice.chance(35) ? `, per: "${outside.name}"` : "";
      inside.options.set("limit", `{ max: ${dice.int(1, 3)}${otherwise}${per} }`);
      return branch(COIN);
    }
    const counter = this.counter();
    this.move(inside, counter);
    if (outside !== inside && dice.chance(40)) this.reset(outside, counter);
    const test = dice.chance(35) ? `${this.isShort(counter)} && ${COIN}` : this.isShort(counter);
    if (last.kind !== "run" || dice.chance(60)) return branch(test);
    if (dice.chance(70)) return void last.statements.push((update) => `if (${test}) return goto(${back}, ${update});`);
    this.write(last, "done", `!(${test})`);
    branch("!s.done");
  }

  private addExtras(node: Draft, at: number) {
    const { dice, counters } = this;
    const { kind, options, statements } = node;
    if (dice.chance(20)) this.write(node, "note", dice.chance(15) ? 'overwrite("x")' : '"x"', 70);
    if (dice.chance(at === 0 ? 45 : 30)) this.write(node, "text", '"x"', 80);
    if (dice.chance(6) && !node.writes.has("done")) this.write(node, "done", dice.of(["true", "false", COIN]));
    if (counters.length > 0 && dice.chance(10)) {
      if (dice.chance(30)) this.reset(node, dice.of(counters));
      else this.move(node, dice.of(counters), dice.of([1, 1, -1]));
    }
    if (at > 0 && kind !== "each" && dice.chance(14)) {
      const guard = dice.of(["", "", "if (s.done) ", counters[0] ? `if (!(${this.isShort(counters[0])})) ` : ""]);
      statements.unshift(() => `${guard}c.see(s.text);`);
    }
    if (dice.chance(4)) node.route = `(c.see(s.text), ${node.route})`;
    if (kind !== "graph" && dice.chance(8)) {
      const target = this.to(dice.int(at + 1, this.nodes.length));
      statements.push((update) => `if (${COIN}) return goto(${target}, ${update});`);
    }
    if (dice.chance(10)) {
      statements.unshift(() => `if (${COIN}) throw c.fail();`);
      options.set("onError", this.plain(dice.chance(80) ? at + 1 : 0));
    }
    if (at > 0 && this.forks && dice.chance(this.dense ? 65 : 35)) options.set("join", "true");
    if (!options.has("limit") && dice.chance(kind === "each" ? 75 : this.dense ? 35 : 7))
      options.set("limit", `{ max: ${dice.int(1, 5)}${dice.chance(60) ? `, else: ${this.plain(at + 1)}` : ""} }`);
  }

  private body({ writes, statements }: Draft, visit: string): string {
    const update = `{ ${[...writes.values()].join(", ")} }`;
    return `{ c.visit(${visit}); ${statements.map((statement) => statement(update)).join(" ")} return ${update}; }`;
  }

  private node(node: Draft): string {
    const { name, kind, options } = node;
    const parameters = `(${kind === "each" ? "_: number" : "s"}, { context: c, step })`;
    const main = kind === "graph" ? name : `${parameters} => ${this.body(node, `"${name}", step`)}`;
    return `{ ${[[kind, main], ...options].map(([key, text]) => `${key}: ${text}`).join(", ")} }`;
  }

  /** Does what the node would, once or on each lap of a loop of its own. */
  private subgraph(node: Draft): string {
    const run = `(s, { context: c }) => ${this.body(node, `"${node.name}/inner"`)}`;
    const [limit, route] = this.dice.chance(50)
      ? [", limit: { max: 2, else: END }", edge(`${COIN} ? "inner" : END`)]
      : ["", "END"];
    return `const ${node.name} = S.graph({ start: "inner", nodes: { inner: { run: ${run}${limit} } }, edges: { inner: ${route} } });\n`;
  }
}

function edge(route: string): string {
  return /[?(]/.test(route) ? `(s, { context: c }) => ${route}` : route;
}

/** The same seed gives the same specs, and a longer list begins with the shorter one. They need the DSL imported. */
export function randomSpecs(count: number, seed: number): string[] {
  return fc.sample(
    fc.gen().map((generate) => new Writer(new Dice(generate)).source()),
    { numRuns: count, seed },
  );
}
