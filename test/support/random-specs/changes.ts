// A random spec, and the same after a random change. Its nodes tell the context of each value that is not of its type.
import { Dice } from "./dice.js";

const TYPES = ["number", "string", "{ v: number }", "number | string"] as const;
type Type = (typeof TYPES)[number];

interface Field {
  name: string;
  kind: "value" | "sum" | "append";
  type: Type;
  hasInitial: boolean;
  isInput?: boolean;
}

interface Work {
  name: string;
  reads: Field[];
  writes: Field[];
  /** It reads only while this flag is up. */
  guard?: "on" | "off" | undefined;
  answer?: Type | undefined;
  result?: Type | undefined;
  jumps?: boolean;
  recovers?: boolean;
}

/** The nodes of one stage all lead to the first of the next. `works[0]` runs first, and decides what else does. */
interface Stage {
  form: "line" | "choice" | "fork" | "uneven" | "fan-out" | "loop" | "subgraph";
  works: [Work, Work, Work, Work];
  payload: Type;
}

interface Migration {
  version?: number;
  nodes: Record<string, string>;
  /** Each field that `state` gives, as text, and each that it takes out. */
  gives: Record<string, string>;
  drops: string[];
  spreads: boolean;
}

interface Plan {
  fields: Field[];
  stages: Stage[];
  version: number;
  migration?: Migration;
  /** Whether each subgraph converts the fields too. */
  convertsInside?: boolean;
}

const FORMS = ["line", "line", "choice", "fork", "uneven", "fan-out", "loop", "subgraph"] as const;
const SAMPLES = {
  number: "1",
  string: '"a"',
  "{ v: number }": "{ v: 1 }",
  "number | string": '(run.context.roll() ? 1 : "a")',
};

export const SUPPORT = `export type Context = { roll(): boolean; work(): void; see(value: unknown, type: string, what: string): void };`;

export function sampleOf(type: string): unknown {
  return type === "number" ? 1 : type === "{ v: number }" ? { v: 1 } : "a";
}

export function isOfType(value: any, type: string): boolean {
  if (type.endsWith("[]")) return Array.isArray(value) && value.every((item) => isOfType(item, type.slice(0, -2)));
  if (type === "{ v: number }") return typeof value?.v === "number";
  return type.includes(typeof value) && !Number.isNaN(value);
}

/** The nodes that a stage has. */
function worksOf({ form, works }: Stage): Work[] {
  return works.slice(0, { line: 1, loop: 1, "fan-out": 2, subgraph: 3, choice: 3, fork: 3, uneven: 4 }[form]);
}

class Planner {
  private names = 0;
  private readonly dice: Dice;

  constructor(dice: Dice) {
    this.dice = dice;
  }

  field(): Field {
    const { dice } = this;
    const kind = dice.of(["value", "value", "value", "sum", "append"] as const);
    const type = kind === "sum" ? "number" : dice.of(TYPES);
    return { name: `f${this.names++}`, kind, type, hasInitial: kind !== "value" || dice.chance(40) };
  }

  stage(fields: Field[]): Stage {
    const { dice } = this;
    const work = (): Work => ({
      name: `n${this.names++}`,
      reads: fields.filter(() => dice.chance(50)),
      writes: fields.filter(() => dice.chance(30)),
      guard: dice.chance(15) ? dice.of(["on", "off"] as const) : undefined,
      answer: dice.chance(30) ? dice.of(TYPES) : undefined,
      result: dice.chance(15) ? dice.of(TYPES) : undefined,
      jumps: dice.chance(15),
      recovers: dice.chance(15),
    });
    return { form: dice.of(FORMS), works: [work(), work(), work(), work()], payload: dice.of(TYPES) };
  }

  plan(): Plan {
    const { dice } = this;
    const fields = Array.from({ length: dice.int(2, 4) }, () => this.field());
    const stages = Array.from({ length: dice.int(2, 3) }, () => this.stage(fields));
    return { fields, stages, version: dice.chance(20) ? 2 : 0 };
  }

  /** Changes a plan in place, notes what would cover that in its migration, and says what it has done. */
  change(plan: Plan, migration: Migration, chosen?: string): string {
    const { dice } = this;
    const { fields, stages } = plan;
    const [field, stage] = [dice.of(fields), dice.of(stages)];
    const works = stages.flatMap(worksOf);
    const workWith = (test: (work: Work) => unknown): Work => dice.of(works.some(test) ? works.filter(test) : works);
    const work = dice.of(works);
    const converted = (old: string, { kind, type }: Field): string => {
      const one = (value: string): string => {
        const text = `JSON.stringify(${value} ?? "")`;
        return type === "string" ? text : type === "{ v: number }" ? `{ v: ${text}.length }` : `${text}.length`;
      };
      return kind === "append" ? `[${old}].flat().map((item: unknown) => (${one("item")}))` : one(old);
    };
    const retype = (): void => void (migration.gives[field.name] = converted(`old.${field.name}`, field));
    const addField = (): void => {
      const added = this.field();
      added.isInput = !added.hasInitial && dice.chance(25);
      fields.push(added);
      work.writes.push(added);
      for (const reader of works) if (dice.chance(35)) reader.reads.push(added);
      if (!added.hasInitial) migration.gives[added.name] = converted("0", added).replace(' ?? ""', "");
    };
    const changes: Record<string, () => unknown> = {
      "add a field": addField,
      "add a field with no initial value": () => {
        const added: Field = { ...this.field(), kind: "value", hasInitial: false };
        fields.push(added);
        dice.of(worksOf(stages[dice.int(0, Math.max(0, stages.length - 2))]!)).writes.push(added);
        for (const reader of works) if (dice.chance(50)) reader.reads.push(added);
      },
      "rename a field": () => {
        const old = field.name;
        migration.drops.push(old);
        migration.gives[(field.name = `f${this.names++}`)] = `old.${old}`;
      },
      "rename and retype a field": () => {
        const old = field.name;
        field.type = field.kind === "sum" ? "number" : dice.of(TYPES);
        migration.drops.push(old);
        migration.gives[(field.name = `f${this.names++}`)] = converted(`old.${old}`, field);
      },
      "remove a field": () => {
        if (fields.length > 1) migration.drops.push(fields.splice(fields.indexOf(field), 1)[0]!.name);
      },
      "retype a field": () => ((field.type = field.kind === "sum" ? "number" : dice.of(TYPES)), retype()),
      "widen a field": () => field.kind !== "sum" && field.type !== "{ v: number }" && (field.type = "number | string"),
      "change a field's kind": () => {
        Object.assign(field, { kind: field.kind === "append" ? "value" : "append", hasInitial: true, isInput: false });
        retype();
      },
      "write earlier and read": () => (stages[0]!.works[0].writes.push(field), work.reads.push(field)),
      "drop an initial value": () => field.kind === "value" && (field.hasInitial = false),
      "rename a node": () => {
        const old = work.name;
        migration.nodes[old] = work.name = `n${this.names++}`;
      },
      "insert a stage": () => stages.splice(dice.int(0, stages.length), 0, this.stage(fields)),
      "remove a stage": () => {
        if (stages.length < 2) return;
        const at = stages.indexOf(stage);
        stages.splice(at, 1);
        for (const { name } of worksOf(stage)) migration.nodes[name] = (stages[at] ?? stages[0]!).works[0].name;
      },
      "reshape a stage": () => (stage.form = dice.of(FORMS)),
      "swap two stages": () => stages.reverse(),
      "toggle onError": () => [workWith(({ recovers }) => recovers)].map((one) => (one.recovers = !one.recovers)),
      "toggle goto": () => [workWith(({ jumps }) => jumps)].map((one) => (one.jumps = !one.jumps)),
      "retype a payload": () => stages.map((one) => (one.payload = dice.of(TYPES))),
      "retype an answer": () => (workWith(({ answer }) => answer).answer = dice.of(TYPES)),
      "retype a result": () => (workWith(({ result }) => result).result = dice.of(TYPES)),
      "lower the version": () => (plan.version = 0),
    };
    const name = chosen ?? dice.of(Object.keys(changes));
    changes[name]!();
    return name;
  }
}

function migrationText({ fields, version, migration }: Plan, nodes: readonly string[], converts: boolean): string {
  if (!migration || !converts) return version > 0 ? `migrate: { version: ${version} },` : "";
  const gives = Object.entries(migration.gives).filter(([name]) => fields.some((field) => field.name === name));
  const dropped = migration.drops.map((name) => `${name}: undefined`);
  const entries = [...(migration.spreads ? ["...old", ...dropped] : []), ...gives.map((entry) => entry.join(": "))];
  const names = Object.entries(migration.nodes).filter(([, now]) => nodes.includes(now));
  return `migrate: { ${migration.version ? `version: ${migration.version},` : ""} nodes: ${JSON.stringify(Object.fromEntries(names))},
    ${gives.length + dropped.length > 0 ? `state: (old) => ({ ${entries.join(", ")} })` : ""} },`;
}

/** A node reads only what is sure to be set, and two of one step never write one `value` field. */
function sourceOf(plan: Plan): string {
  const { fields, stages } = plan;
  const isSet = new Set(fields.filter(({ hasInitial, isInput }) => hasInitial || isInput));
  const typeOf = ({ kind, type }: Field): string => (kind === "append" ? `${type}[]` : type);
  const writesOf = (work: Work, barred: Field[] = []): Field[] =>
    fields.filter((field) => work.writes.includes(field) && !(field.kind === "value" && barred.includes(field)));

  const fn = (work: Work, writes: Field[], jump?: string, payload?: Type): string => {
    const reads = fields.filter((field) => !payload && work.reads.includes(field) && isSet.has(field));
    const see = (value: string, type: string, what: string): string =>
      `run.context.see(${value}, "${type}", "${what}");`;
    const update = writes.map(
      ({ name, kind, type }) => `${name}: ${kind === "append" ? `[${SAMPLES[type]}]` : SAMPLES[type]}`,
    );
    const lines = [
      payload && see("s", payload, "payload"),
      work.result && see(`await run.once("k", (): ${work.result} => (${SAMPLES[work.result]}))`, work.result, "result"),
      work.answer && see(`run.interrupt<${work.answer}>("?")`, work.answer, "answer"),
      `${work.guard && !payload ? `if (s.${work.guard}) ` : ""}{ ${reads.map((field) => see(`s.${field.name}`, typeOf(field), field.name)).join(" ")} }`,
      "run.context.work();",
      `return ${jump ? `goto(${jump}, ` : "("}{ ${update.join(", ")} });`,
    ];
    return `async (s${payload ? `: ${payload}` : ""}, run) => { ${lines.filter(Boolean).join(" ")} }`;
  };

  const [nodes, edges, children]: [string[], string[], string[]] = [[], [], []];
  const names = stages.flatMap((stage) =>
    worksOf(stage)
      .slice(0, stage.form === "subgraph" ? 1 : 4)
      .map(({ name }) => name),
  );
  stages.forEach((stage, at) => {
    const [first, second, third, fourth] = stage.works;
    const next = stages[at + 1] ? `"${stages[at + 1]!.works[0].name}"` : "END";
    const joins = stages[at - 1]?.form === "uneven" ? "join: true," : "";
    const add = (
      work: Work,
      to: string,
      { barred = [] as Field[], options = "", payload = undefined as Type | undefined } = {},
    ): Field[] => {
      const isFixed = !to.includes("=>");
      const [jumps, recovers] = [work.jumps && isFixed, work.recovers && isFixed];
      const writes = writesOf(work, barred);
      const body = fn(work, writes, jumps ? to : undefined, payload);
      nodes.push(
        `${work.name}: { ${work === first ? joins : ""} ${options} ${recovers ? `onError: ${to},` : ""} ${payload ? "each" : "run"}: ${body} }`,
      );
      if (!jumps || payload) edges.push(`${work.name}: ${to}`);
      return recovers ? [] : writes;
    };
    const set = (written: Field[]): void => written.forEach((field) => isSet.add(field));
    const either = (a: string, b: string): string => `(_, run) => (run.context.roll() ? ${a} : ${b})`;
    if (stage.form === "line") set(add(first, next));
    else if (stage.form === "loop")
      set(add(first, either(`"${first.name}"`, next), { options: `limit: { max: 2, else: ${next} },` }));
    else if (stage.form === "choice") {
      set(add(first, either(`"${second.name}"`, `"${third.name}"`)));
      const [a, b] = [add(second, next), add(third, next)];
      set(a.filter((field) => b.includes(field)));
    } else if (stage.form === "fan-out") {
      const sent = `send("${second.name}", ${SAMPLES[stage.payload]})`;
      set(add(first, `(_, run) => [${sent}, ${sent}]`));
      add(second, next, { barred: fields, payload: stage.payload });
    } else if (stage.form === "subgraph") {
      const inner = [second, third].map((work) => {
        const text = `${work.name}: ${fn(work, writesOf(work))}`;
        set(writesOf(work));
        return text;
      });
      children.push(`const ${first.name} = S.graph({ start: "${second.name}", ${migrationText(plan, [second.name, third.name], plan.convertsInside === true)}
        nodes: { ${inner.join(",\n")} }, edges: { ${second.name}: "${third.name}", ${third.name}: END } });`);
      nodes.push(`${first.name}: { ${joins} graph: ${first.name} }`);
      edges.push(`${first.name}: ${next}`);
    } else {
      set(add(first, `["${second.name}", "${third.name}"]`));
      const isUneven = stage.form === "uneven";
      set([...add(second, next), ...add(third, isUneven ? `"${fourth.name}"` : next, { barred: second.writes })]);
      if (isUneven) set(add(fourth, next));
    }
  });
  const declared = fields.map(({ name, kind, type, hasInitial }) =>
    kind === "sum"
      ? `${name}: sum()`
      : `${name}: ${kind}<${type}>(${kind === "value" && hasInitial ? JSON.stringify(sampleOf(type)) : ""})`,
  );
  return `import type { Context } from "../support.js";
const S = state({ on: value(true), off: value(false), ${declared.join(", ")} }).context<Context>();
${children.join("\n")}
export default S.graph({
  input: ${JSON.stringify(fields.filter(({ isInput }) => isInput).map(({ name }) => name))},
  ${migrationText(plan, names, true)}
  start: "${stages[0]!.works[0].name}",
  nodes: {\n${nodes.join(",\n")} },
  edges: { ${edges.join(", ")} },
});`;
}

export interface Build {
  source: string;
  input: object;
  /** The type of each node's answer. */
  answers: Map<string, string>;
}

function buildOf(plan: Plan): Build {
  return {
    source: sourceOf(plan),
    input: Object.fromEntries(
      plan.fields.flatMap(({ name, type, isInput }) => (isInput ? [[name, sampleOf(type)]] : [])),
    ),
    answers: new Map(plan.stages.flatMap(worksOf).map(({ name, answer }) => [name, answer!])),
  };
}

export function changedSpec(seed: number, index: number): { old: Build; now: Build; changes: string[] } {
  const dice = new Dice(seed, index);
  const planner = new Planner(dice);
  const plan = planner.plan();
  const [old, version] = [buildOf(plan), plan.version];
  const migration: Migration = { nodes: {}, gives: {}, drops: [], spreads: dice.chance(40) };
  const first = index % 4 === 0 ? "add a field with no initial value" : undefined;
  const changes = Array.from({ length: dice.chance(70) ? 1 : 2 }, (_, at) =>
    planner.change(plan, migration, at === 0 ? first : undefined),
  );
  if (plan.version === version && dice.chance(55)) {
    plan.migration = { ...migration, version: dice.chance(80) ? version + 1 : version };
    plan.convertsInside = dice.chance(75);
  }
  return { old, now: buildOf(plan), changes };
}
