// Small random specs with random rules, as source. They have few enough choices that a test can try every run.
import { Dice } from "./dice.js";

/** What the specs take as their context, and call `c`. */
export interface Choices {
  pick(options: number): number;
  /** One of `NUMBERS`. */
  number(): number;
  /** Of none to two items. */
  list(): number[];
  fail(): Error;
}

/** Two on each side of the one threshold, so that two variables can stand in any order there. */
export const NUMBERS = [0, 5, 20, 30];

export interface RuledSpec {
  /** It needs the DSL imported. */
  source: string;
  /** For each field that a caller can give, the values that tests tell apart. */
  inputs: Record<string, unknown[]>;
  pauses: boolean;
  forms: string[];
}

const COIN = "c.pick(2) === 0";

const FIELDS = {
  a: { kind: "value(false)", values: [false, true], writes: ["true", "false", COIN, COIN] },
  b: { kind: "value(false)", values: [false, true], writes: ["true", "false", COIN, "!s.b"] },
  x: { kind: "value(5)", values: NUMBERS, writes: ["5", "20", "c.number()"] },
  y: { kind: "value(5)", values: NUMBERS, writes: ["20", "s.x", "s.x", "c.number()"] },
  mode: {
    kind: 'value<"lo" | "mid" | "hi">("lo")',
    values: ["lo", "mid", "hi"],
    writes: ['"lo" as const', '"hi" as const', `${COIN} ? ("mid" as const) : ("hi" as const)`],
  },
  n: { kind: "sum()", values: [], writes: ["1"] },
  log: { kind: "sum()", values: [], writes: ["1"] },
};
type FieldName = keyof typeof FIELDS;

/** The fields of a spec, and each test of them with its opposite. */
const THEMES: Record<string, { fields: FieldName[]; tests: [string, string][] }> = {
  flags: {
    fields: ["a", "b"],
    tests: [
      ["s.a", "!s.a"],
      ["s.a", "!s.a"],
      ["s.b", "!s.b"],
      ["s.a && s.b", "!s.a || !s.b"],
    ],
  },
  number: {
    fields: ["a", "x"],
    tests: [
      ["s.x > 10", "s.x <= 10"],
      ["s.x > 10", "s.x <= 10"],
      ["s.a", "!s.a"],
    ],
  },
  "two variables": {
    fields: ["x", "y"],
    tests: [
      ["s.x <= s.y", "s.y < s.x"],
      ["s.x === s.y", "s.x !== s.y"],
      ["s.x > 10", "s.x <= 10"],
    ],
  },
  literals: {
    fields: ["mode"],
    tests: [
      // The casts keep TypeScript from narrowing the field after a test.
      ['(s.mode as string) === "hi"', '(s.mode as string) !== "hi"'],
      ['(s.mode as string) === "lo"', '(s.mode as string) !== "lo"'],
    ],
  },
  counter: {
    fields: ["a", "n"],
    tests: [
      ["s.n >= 2", "s.n < 2"],
      ["s.a", "!s.a"],
    ],
  },
};

interface Place {
  name: string;
  depth: number;
  /** The fields of its state, and those of them that it may write without a race. */
  fields: FieldName[];
  writable: FieldName[];
  /** A node around it has a `retry` or an `onError`. */
  mayFail: boolean;
}

type Kind = "run" | "each" | "graph";

class Writer {
  readonly declarations: string[] = [];
  readonly forms = new Set<string>();
  readonly theme: (typeof THEMES)[string];
  pauses = false;
  private readonly mayPause: boolean;
  private readonly nesting: number;

  constructor(private readonly dice: Dice) {
    const theme = dice.of(Object.keys(THEMES));
    this.theme = THEMES[theme]!;
    this.forms.add(theme);
    this.mayPause = dice.chance(12);
    this.nesting = dice.of([0, 0, 0, 1, 1, 2]);
  }

  /** Gives the keys of the graph's definition, and the names that a rule can use, in the order of a run. */
  graph(place: Place): { keys: string[]; names: string[] } {
    const { dice } = this;
    const { depth } = place;
    const size = depth > 0 ? dice.int(2, 3) : dice.int(4, this.nesting > 0 ? 5 : 7);
    const isParallel = dice.chance(depth > 0 ? 20 : 45);
    const holder = depth < this.nesting ? dice.int(0, size - 1) : -1;
    const own = Array.from({ length: size }, (_, at) => `${"npq"[depth]}${at}`);
    const kinds = own.map((_, at): Kind => {
      if (at === holder || (depth === 0 && holder >= 0 && dice.chance(12))) return "graph";
      return at > 0 && dice.chance(12) ? "each" : "run";
    });
    const looped = dice.chance(depth > 0 ? 20 : 45) ? dice.int(0, size - 2) : -1;
    const lastLooped = dice.int(Math.max(looped, 0), size - 1);
    const writers = new Map(place.writable.map((field) => [field, dice.int(0, size - 1)]));
    const routes = new Routes(this, dice, place, own, kinds, isParallel);

    const names: string[] = [];
    const edges: string[] = [];
    const nodes = own.map((name, at) => {
      const kind = kinds[at]!;
      const options: string[] = [];
      const option = (percent: number, form: string, text: () => string): boolean =>
        dice.chance(percent) && options.push(this.using(form, text())) > 0;
      const recovers = option(kind === "graph" ? 35 : 15, "onError", () => `onError: ${routes.fixed(at)}`);
      const retries = option(kind === "graph" ? 20 : 3, "retry", () => "retry: { attempts: 2, delay: 0 }");
      if (recovers && kind === "graph") option(50, "keepWrites", () => "keepWrites: true");
      if (isParallel && at > 1) option(35, "join", () => "join: true");
      option(at === looped ? 100 : kind === "each" ? 40 : 8, "limit", () => routes.limit(at, looped, lastLooped));

      const isAdded = (field: FieldName): boolean => FIELDS[field].kind === "sum()";
      const writable = place.writable.filter(
        (field) => isAdded(field) || (kind !== "each" && (!isParallel || writers.get(field) === at)),
      );
      const inside = { ...place, writable, mayFail: place.mayFail || recovers || retries };
      names.push(name);
      const back =
        looped >= 0 && (at === lastLooped || (at >= looped && at < lastLooped && dice.chance(25))) ? looped : undefined;
      edges.push(`${name}: ${routes.edge(at, back)}`);
      if (kind !== "graph") {
        const jump = dice.chance(12) ? this.using("goto", routes.jump(at)) : undefined;
        return `${name}: { ${[`${kind}: ${this.work(inside, kind, isParallel, jump)}`, ...options].join(", ")} }`;
      }
      const child = { ...inside, name: `${place.name}_${name}`, depth: depth + 1 };
      names.push(...this.subgraph(child).map((inner) => `${name}/${inner}`));
      return `${name}: { ${[`graph: ${child.name}`, ...options].join(", ")} }`;
    });
    const lines = (all: string[]): string => `{\n    ${all.join(",\n    ")},\n  }`;
    return { keys: [`start: ${routes.edge(-1)}`, `nodes: ${lines(nodes)}`, `edges: ${lines(edges)}`], names };
  }

  private subgraph(around: Place): string[] {
    const { dice } = this;
    this.forms.add(around.depth > 1 ? "two deep" : "subgraph");
    const some = (all: FieldName[]): FieldName[] => all.filter((field) => field === "log" || dice.chance(65));
    const fields = dice.chance(25) ? some(around.fields) : around.fields;
    const place = { ...around, fields, writable: around.writable.filter((field) => fields.includes(field)) };
    const { keys, names } = this.graph(place);
    for (const list of ["input", "output"])
      if (dice.chance(25)) keys.push(this.using(`${list} list`, `${list}: ${JSON.stringify(some(fields))}`));
    if (dice.chance(50)) keys.push(this.using("own rules", this.rules(names, fields, 3)));
    this.declarations.push(`const ${place.name} = ${definition(fields, keys)};`);
    return names;
  }

  private work({ fields, writable, mayFail }: Place, kind: Kind, isParallel: boolean, jump?: string): string {
    const { dice } = this;
    const update = (): string => {
      const written = writable.filter((field) => dice.chance(isParallel && field !== "log" && field !== "n" ? 75 : 25));
      const entries = written.map((field) => {
        let write = dice.of(FIELDS[field].writes.filter((one) => one !== "s.x" || fields.includes("x")));
        if (write === COIN && this.mayPause) [write, this.pauses] = ['interrupt<boolean>("?")', true];
        return `${field}: ${write}`;
      });
      return `{ ${entries.join(", ")} }`;
    };
    const condition = (): string => (kind === "each" ? COIN : this.condition(fields));
    const statements = [
      ...(mayFail ? ["if (c.pick(2) === 1) throw c.fail();"] : []),
      ...(jump ? [`if (${condition()}) return goto(${jump}, ${update()});`] : []),
      ...(!jump && dice.chance(15) ? [`if (${condition()}) return ${update()};`] : []),
      `return ${update()};`,
    ].join(" ");
    const run = statements.includes("interrupt") ? "{ context: c, interrupt }" : "{ context: c }";
    return `(${kind === "each" ? "_: number" : "s"}, ${run}) => { ${statements} }`;
  }

  using(form: string, text: string): string {
    this.forms.add(form);
    return text;
  }

  private test(fields: FieldName[]): string | undefined {
    const isKnown = (test: string): boolean =>
      [...test.matchAll(/s\.(\w+)/g)].every(([, field]) => fields.includes(field as FieldName));
    const tests = this.theme.tests.flat().filter(isKnown);
    return tests.length > 0 ? this.dice.of(tests) : undefined;
  }

  condition(fields: FieldName[]): string {
    return (this.dice.chance(75) && this.test(fields)) || COIN;
  }

  /** Most keys name a node on the side on which they could hold. */
  rules(names: string[], fields: FieldName[], count: number): string {
    const { dice } = this;
    const byNode = new Map<string, string[]>();
    for (let made = 0; made < count; made++) {
      const at = dice.int(0, names.length - 1);
      const node = names[at]!;
      const among = (likely: string[], all = names): string => {
        const one = (): string => dice.of(likely.length > 0 && dice.chance(85) ? likely : all);
        return JSON.stringify(dice.chance(25) ? [...new Set([one(), one()])] : one());
      };
      const others = names.filter((name) => name !== node);
      const [earlier, later] = [names.slice(0, at), names.slice(at + 1)];
      const test = (key: string): string[] => [this.test(fields) ?? []].flat().map((one) => `${key}: (s) => ${one}`);
      const parts = {
        after: () => [
          `after: ${among(earlier, others)}`,
          ...(dice.chance(40) ? ["fresh: true"] : []),
          ...(dice.chance(50)
            ? [`unchanged: ${JSON.stringify([...new Set([dice.of(fields), dice.of(fields)])])}`]
            : []),
        ],
        notAfter: () => [`notAfter: ${among(names.slice(Math.max(0, at - 3), at + 2))}`],
        followedBy: () => [`followedBy: ${among(later)}`],
        when: () => test("when"),
      };
      const keys = ["after", "after", "notAfter", "followedBy", "when", "when"] as const;
      const entries = [...new Set([dice.of(keys), ...(dice.chance(15) ? [dice.of(keys)] : [])])].flatMap((key) =>
        parts[key](),
      );
      if (entries.length === 0) continue;
      if (dice.chance(35)) entries.push(...test("unless"));
      byNode.set(node, [...(byNode.get(node) ?? []), `{ ${entries.join(", ")} }`]);
    }
    const lines = [...byNode].map(([node, all]) => `"${node}": ${all.length > 1 ? `[${all.join(", ")}]` : all[0]},`);
    return `rules: {\n    ${lines.join("\n    ")}\n  }`;
  }
}

/** The edges of one graph. They lead on to later nodes, or back to one that has a limit. */
class Routes {
  constructor(
    private readonly writer: Writer,
    private readonly dice: Dice,
    private readonly place: Place,
    private readonly names: string[],
    private readonly kinds: Kind[],
    private readonly isParallel: boolean,
  ) {}

  /** A later node that takes no send, or the end. */
  fixed(from: number): string {
    const later = this.names.filter((_, at) => at > from && this.kinds[at] !== "each");
    return this.dice.of([...later.map((name) => `"${name}"`), "END"]);
  }

  /** The `else` of the node that a loop leads back to leaves the loop. */
  limit(at: number, looped: number, lastLooped: number): string {
    const { dice, writer } = this;
    const parts = [`max: ${dice.int(1, this.kinds[at] === "each" ? 3 : 2)}`];
    if (dice.chance(85)) parts.push(writer.using("else", `else: ${this.fixed(at === looped ? lastLooped : at)}`));
    if (looped >= 0 && at > looped && dice.chance(60)) parts.push(writer.using("per", `per: "${this.names[looped]}"`));
    return `limit: { ${parts.join(", ")} }`;
  }

  jump(from: number): string {
    return this.to(this.later(from));
  }

  edge(from: number, back?: number): string {
    const { dice, writer } = this;
    const next = from + 1;
    const condition = (): string => writer.condition(this.place.fields);
    const other = (): number => (from < 0 ? dice.int(1, this.names.length - 1) : this.later(next));
    let route = this.to(next);
    if (this.isParallel && next < this.names.length - 1 && dice.chance(50)) {
      const second = this.items(dice.int(next + 1, this.names.length - 1));
      const maybe = dice.chance(30) ? `...(${condition()} ? ([${second}] as const) : [])` : second;
      route = writer.using("parallel", `[${this.items(next)}, ${maybe}]`);
    } else if (next < this.names.length && dice.chance(from < 0 ? 25 : 55))
      route = `${condition()} ? ${route} : ${this.to(other())}`;
    if (back !== undefined) route = writer.using("loop", `${condition()} ? ${this.to(back)} : (${route})`);
    return /[?(]/.test(route) ? `(s, { context: c }) => (${route})` : route;
  }

  private later(from: number): number {
    return this.dice.int(Math.min(from + 1, this.names.length), this.names.length);
  }

  private to(at: number): string {
    return this.kinds[at] === "each" ? `[${this.items(at)}]` : this.items(at);
  }

  private items(at: number): string {
    const name = this.names[at];
    if (this.kinds[at] !== "each") return name ? `"${name}"` : "END";
    const lists = [`send("${name}", 0)`, `...c.list().slice(0, 2).map((item) => send("${name}", item))`];
    return this.writer.using("send", this.dice.of([...lists, lists[1]!]));
  }
}

function definition(fields: FieldName[], keys: string[]): string {
  const state = fields.map((field) => `${field}: ${FIELDS[field].kind}`).join(", ");
  return `state({ ${state} }).context<Choices>().graph({\n  ${keys.join(",\n  ")},\n})`;
}

/** The same seed and index give the same spec. */
export function ruledSpec(seed: number, index: number): RuledSpec {
  const dice = new Dice(seed, index, 17);
  const writer = new Writer(dice);
  const fields: FieldName[] = [...writer.theme.fields, "log"];
  const { keys, names } = writer.graph({ name: "sub", depth: 0, fields, writable: fields, mayFail: false });
  const settable = fields.filter((field) => FIELDS[field].values.length > 0);
  const isListed = fields.includes("n") || dice.chance(65);
  const given = settable.filter(() => !isListed || dice.chance(45));
  if (isListed) keys.push(`input: ${JSON.stringify(given)}`);
  keys.push(writer.rules(names, fields, 16));
  const source = [
    "interface Choices { pick(options: number): number; number(): number; list(): number[]; fail(): Error }",
    ...writer.declarations,
    `export default ${definition(fields, keys)};\n`,
  ].join("\n");
  const inputs = Object.fromEntries(given.map((field) => [field, FIELDS[field].values]));
  return { source, inputs, pauses: writer.pauses, forms: [...writer.forms] };
}
