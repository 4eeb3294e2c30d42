// Forms that send a run through nodes of their own: phases, flags, missing fields and guarded reads.
import type { Guard } from "./guards.js";
import type { Draft, Plan } from "./plan.js";
import { COIN } from "./probe.js";

/** Where a loop closes: `back` is the route from its last node to its first. */
export interface Closing {
  last: Draft;
  back: string;
}

/** A node that writes one field. */
function worker(plan: Plan, route: string, field: string, text: string) {
  const node = plan.node(plan.name("w"), route, plan.dice.chance(7) ? "graph" : "run");
  plan.write(node, field, text, 95);
  return node;
}

function phaseField(plan: Plan) {
  const { dice } = plan;
  const type = plan.name("Phase");
  const names = ["Plan", "Write", "Edit"].slice(0, dice.int(2, 3)).concat("Done");
  const kind = dice.of(["strings", "numbers", "union"]);
  const phases = names.map((name) => (kind === "union" ? `"${name}"` : `${type}.${name}`));
  const members = names.map((name) => (kind === "strings" ? `${name} = "${name}"` : name));
  plan.types.push(
    kind === "union" ? `type ${type} = ${phases.join(" | ")};` : `enum ${type} { ${members.join(", ")} }`,
  );
  const name = plan.field("p", `value<${type}>(${phases[0]})`);
  if (dice.chance(15)) plan.offer(name, [undefined, ...names.map((one, at) => (kind === "numbers" ? at : one))]);
  const typed = (phase: string) => (kind === "union" ? `${phase} as const` : phase);
  return {
    name,
    type,
    phases,
    typed,
    after: (at: number) => (dice.chance(92) ? phases[Math.min(at + 1, phases.length - 1)]! : dice.of(phases)),
    reset: (node: Draft) => plan.write(node, name, typed(phases[0]!), 90),
    stray: (node: Draft) => plan.write(node, name, typed(dice.of(phases)), 80),
  };
}

/** One node moves the phase on, by a table or a `switch`. */
export function phase(plan: Plan): Guard {
  const { name, type, phases, after, reset, stray } = phaseField(plan);
  const next = plan.name("next");
  const isTable = plan.dice.chance(50);
  const entries = phases.map((one, at) => (isTable ? `[${one}]: ${after(at)},` : `case ${one}: return ${after(at)};`));
  plan.types.push(
    isTable
      ? `const ${next}: Record<${type}, ${type}> = { ${entries.join(" ")} };`
      : `function ${next}(phase: ${type}): ${type} { switch (phase) { ${entries.join(" ")} } }`,
  );
  return {
    form: "phase, by one node",
    test: `s.${name} !== ${phases.at(-1)}`,
    advance: (node) => plan.write(node, name, isTable ? `${next}[s.${name}]` : `${next}(s.${name})`, 95),
    reset,
    stray,
    resetsFirst: 40,
  };
}

/** Each phase has a node, which writes the next. */
export function addPhaseHub(plan: Plan, { last, back }: Closing) {
  const { dice } = plan;
  const { name, phases, typed, after, reset, stray } = phaseField(plan);
  plan.forms.add("phase, by a hub");
  plan.strays.push(stray);
  if (dice.chance(35)) reset(plan.init);
  const hub = dice.chance(40) ? plan.node(plan.name("hub"), `s.${name}`) : undefined;
  const route = hub && dice.chance(60) ? `"${hub.name}"` : back;
  const workers = phases.slice(0, -1).map((_, at) => worker(plan, route, name, typed(after(at))));
  if (!hub) {
    last.route = `${workers.map((one, at) => `s.${name} === ${phases[at]} ? "${one.name}" : `).join("")}(${last.route})`;
    return;
  }
  const targets = [...workers, plan.node(plan.name("x"), last.route)];
  hub.table = `{ ${targets.map((one, at) => `[${phases[at]}]: "${one.name}"`).join(", ")} }`;
  last.route = `"${hub.name}"`;
}

export function flag(plan: Plan): Guard {
  const { dice } = plan;
  const isRaised = dice.chance(70);
  const name = plan.field("f", `value<boolean>(${!isRaised})`);
  if (dice.chance(15)) plan.offer(name, [undefined, true, false]);
  return {
    form: "flag",
    test: dice.of([isRaised ? `!s.${name}` : `s.${name}`, `s.${name} !== ${isRaised}`]),
    advance: (node) => plan.write(node, name, plan.mostly([`${isRaised}`], [COIN, `!s.${name}`]), 95),
    reset: (node) => plan.write(node, name, `${!isRaised}`, 90),
    stray: (node) => plan.write(node, name, dice.of(["true", "false", `!s.${name}`, `s.${name}`]), 80),
    resetsFirst: 25,
  };
}

/** Goes to the node that fills in the first missing field. An empty string is still missing to a test of truth. */
export function addFillingHub(plan: Plan, { last, back }: Closing) {
  const { dice } = plan;
  plan.forms.add("missing fields");
  const branches = Array.from({ length: dice.int(1, 3) }, () => {
    const none = dice.of(["undefined", "undefined", "null", '""']);
    const type = none === '""' ? "string" : `string | ${none}`;
    const name = plan.field("h", `value<${type}>(${none === "undefined" ? "" : none})`);
    if (dice.chance(20)) plan.offer(name, [undefined, "", "x"]);
    const at = `s.${name}`;
    const test = dice.of([`!${at}`, `${at} === ${none}`, none === '""' ? `!${at}` : `${at} == null`]);
    const filled = ['"x"', 'c.text() || "x"', "`<${c.text()}>`"];
    const maybeEmpty = ["c.text()", "c.text()", '""'];
    const maybeNone = `(${COIN} ? ${none} : "x")`;
    const text =
      test.startsWith("!") || none === '""'
        ? plan.mostly(filled, [...maybeEmpty, maybeNone])
        : plan.mostly([...filled, ...maybeEmpty], [maybeNone, `c.text() || ${none}`]);
    plan.strays.push((node) => plan.write(node, name, dice.of([none, '""', '"x"']), 80));
    return `${test} ? "${worker(plan, back, name, text).name}" : `;
  });
  last.route = `${branches.join("")}(${last.route})`;
}

/** Puts a read after a node, under the test by which the node leads to the field's only write. */
export function addGuardedRead(plan: Plan, from: Draft) {
  const { dice } = plan;
  plan.forms.add("guarded read");
  const name = plan.name("a");
  const at = `s.${name}`;
  const { field, free, test, near } = dice.of([
    { field: "value<boolean>(false)", free: COIN, test: at, near: [`!${at}`, `(${at} || s.done)`] },
    { field: "value<number>(0)", free: "c.number()", test: `${at} > 2`, near: [`${at} >= 2`, `!(${at} <= 2)`] },
    { field: 'value<string>("")', free: "c.text()", test: `${at} !== ""`, near: [`${at} !== "y"`] },
    {
      field: "value<{ amount: number } | null>({ amount: 0 })",
      free: "{ amount: c.number() }",
      test: `${at}!.amount > 2`,
      near: [`${at}!.amount > 1`, `${at}!.amount > 5`],
    },
  ]);
  plan.fields.set(name, field);
  const change = (node: Draft) => plan.write(node, name, free, 90);
  change(dice.chance(75) ? from : plan.init);
  plan.strays.push(change);

  const guarded = plan.field("g", "value<string>()");
  const reader = plan.node(plan.name("r"), from.route);
  const writer = worker(plan, `"${reader.name}"`, guarded, '"x"');
  if (dice.chance(15)) change(writer);
  const [guard, read] = [plan.mostly([test], near), `c.see(s.${guarded})`];
  const statement = dice.of([
    `if (${guard}) ${read};`,
    `c.log(${guard} ? ${read} : 0);`,
    `c.log(${guard} && ${read});`,
  ]);
  reader.statements.push(() => statement);
  from.route = `${test} ? "${writer.name}" : "${reader.name}"`;
}
