// A spec while it is being made up. Its code is text, in terms of `s`, `run`, and `c` for the context.
import type { Dice } from "./dice.js";
import { COIN } from "./probe.js";

export interface Draft {
  name: string;
  kind: "run" | "each" | "graph";
  /** By field, as entries of an object literal. */
  writes: Map<string, string>;
  /** Statements that come first, and may declare what the writes use. */
  prelude: Set<string>;
  /** Statements that come before the last `return`. */
  statements: ((update: string) => string)[];
  options: Map<string, string>;
  /** An expression. It gives a label if there is a `table`. */
  route: string;
  table?: string;
}

/** What a function can read, besides `c`. */
export interface Reach {
  hasState: boolean;
}

/** Writes the statements of a function as its body. */
export type Block = (statements: string[], reach: Reach) => string;

export class Plan {
  /** `n0`, `n1` and so on. Only a loop leads from one of them to an earlier one. */
  readonly spine: Draft[] = [];
  /** The spine, and the nodes that forms have put beside it. */
  readonly nodes: Draft[] = [];
  readonly fields = new Map([
    ["done", "value<boolean>(false)"],
    ["note", 'value<string>("")'],
    ["text", "value<string>()"],
  ]);
  /** What comes before the state, and what comes between it and the graph. */
  readonly types: string[] = [];
  readonly declarations: ((block: Block) => string)[] = [];
  /** Each makes a node write what some guard or read rests on. */
  readonly strays: ((node: Draft) => void)[] = [];
  readonly forms = new Set<string>();
  /** Absent when the spec has no `input` list. */
  readonly inputs: Record<string, unknown[]> | undefined;
  /** It has no forks and few extras, so that a form is seen on its own. */
  readonly calm: boolean;
  readonly forks: boolean;
  /** Crowded with forks, joins and limits, since the faults of a proof hide where those meet. */
  readonly dense: boolean;
  start = '"n0"';
  pauses = false;
  private first: Draft | undefined;
  private names = 0;

  constructor(readonly dice: Dice) {
    this.calm = dice.chance(30);
    this.forks = !this.calm && dice.chance(70);
    this.dense = this.forks && dice.chance(35);
    this.inputs = dice.chance(45) ? {} : undefined;
  }

  name(prefix: string) {
    return `${prefix}${this.names++}`;
  }

  field(prefix: string, declaration: string) {
    const name = this.name(prefix);
    this.fields.set(name, declaration);
    return name;
  }

  node(name: string, route: string, kind: Draft["kind"] = "run"): Draft {
    this.nodes.push({ name, kind, writes: new Map(), prelude: new Set(), statements: [], options: new Map(), route });
    return this.nodes.at(-1)!;
  }

  /** A node that every run begins with. */
  get init() {
    if (!this.first) [this.first, this.start] = [this.node("init", this.start), '"init"'];
    return this.first;
  }

  /** Lists a field in `input`, if the spec has that list. */
  offer(field: string, values: unknown[]) {
    if (this.inputs) this.inputs[field] = values;
    return this.inputs !== undefined;
  }

  /** One of the `sound` ways to write something, or now and then one that only looks like them. */
  mostly<T>(sound: readonly T[], spoilt: readonly T[]) {
    return this.dice.of(this.dice.chance(85) ? sound : spoilt);
  }

  /** An `each` node has no state, so it leaves out a write that needs one. */
  write(node: Draft, field: string, text: string, percentSure = 100, prelude = "") {
    if (node.kind === "each" && /\bs\./.test(text + prelude)) return;
    const entry = `${field}: ${text}`;
    if (prelude) node.prelude.add(prelude);
    node.writes.set(field, this.dice.chance(percentSure) ? entry : `...(${COIN} ? { ${entry} } : {})`);
  }

  /** A route to one node of the spine, or to the end if there is none at that index. */
  to(at: number): string {
    const node = this.spine[at];
    if (node?.kind !== "each") return node ? `"${node.name}"` : "END";
    const one = `send("${node.name}", 0)`;
    const list = `Array.from({ length: c.pick(3) }).map(() => ${one})`;
    return this.dice.of([one, `[${one}, ${one}]`, list, list, `c.list().slice(0, 2).map(() => ${one})`]);
  }

  /** The name of a node of the spine that takes no payload, or `END`. */
  plain(from: number): string {
    const at = this.dice.int(Math.min(from, this.spine.length), this.spine.length);
    return this.spine[at]?.kind === "each" ? "END" : this.to(at);
  }
}
