// The types of a generated module.
import { groupBy } from "../graph/collections.js";
import { canPause, requiredInput, type Field, type Outcome } from "../graph/graph.js";
import { key, list, literal, union, type Names } from "./text.js";
import { limitedIn, qualified, typeOf, unitsIn, type Module, type Unit } from "./unit.js";

const FALLBACKS = { value: "unknown", sum: "number", append: "unknown[]", merge: "object", reducer: "unknown" };

/** The exported names, which are taken before any import can be. */
export const TYPE_NAMES = ["Context", "Input", "Output", "Result", "Event", "Question", "Answer", "Types"];

/** With no members, what is `given` must refuse every key, and what is `read` must offer none. */
function block(members: readonly string[], use: "given" | "read" = "read"): string {
  if (members.length === 0) return use === "given" ? "Record<string, never>" : "Record<never, never>";
  return `{\n${members.join(";\n")}\n}`;
}

/** A type that cannot be named is derived from the spec's. Inside a subgraph there is none to derive it from. */
function holds(unit: Unit, field: Field, module: Module): string {
  if (field.kind === "messages") return `${module.names.langChain("Message", true)}[]`;
  if (field.holds) return typeOf(field.holds, module);
  return unit.path.length > 0
    ? FALLBACKS[field.kind]
    : `${module.names.runtimeType("StateOf")}<typeof spec>[${literal(field.name)}]`;
}

function write(unit: Unit, field: Field, module: Module): string {
  const held = `${unit.state}[${literal(field.name)}]`;
  const derived = unit.path.length > 0 ? "unknown" : undefined;
  const own =
    field.kind === "messages"
      ? module.names.langChain("MessagesWrite", true)
      : field.write
        ? typeOf(field.write, module)
        : field.kind === "value"
          ? held
          : (derived ?? `${module.names.runtimeType("WriteOf")}<typeof spec, ${literal(field.name)}>`);
  // Every object inherits `toString` and its like, and must still be able to leave such a field out.
  const inherited =
    field.name in Object.prototype && !field.name.startsWith("__") ? [`Object[${literal(field.name)}]`] : [];
  return own === "unknown"
    ? own
    : union([
        own,
        `${module.names.runtimeType("Overwrite")}<${held}>`,
        ...(field.kind === "value" ? [] : ["undefined"]),
        ...inherited,
      ]);
}

export function unitTypes(unit: Unit, module: Module): string {
  const { fields, nodes } = unit.proof.graph;
  const exported = unit.path.length > 0 ? "" : "export ";
  return [
    `${exported}type ${unit.node} = ${union(nodes.map(({ name }) => literal(name)))};`,
    `${exported}type ${unit.state} = ${block(fields.map((field) => `${key(field.name)}: ${holds(unit, field, module)}`))};`,
    ...(exported || unit.isUpdateShown
      ? [
          `${exported}type ${unit.update} = ${block(
            fields.map((field) => `${key(field.name)}?: ${write(unit, field, module)}`),
            "given",
          )};`,
        ]
      : []),
  ].join("\n\n");
}

function outputFields({ proof: { graph } }: Unit): Field[] {
  return graph.fields.filter((field) => graph.output?.some(({ name }) => name === field.name) ?? true);
}

/** The fields that a unit's events show: its own `output`, less those that a graph around it hides. */
function shown(unit: Unit, around: readonly Unit[]): Field[] {
  const isHidden = (name: string, outer: Unit): boolean =>
    outer.proof.graph.fields.some((field) => field.name === name && !outputFields(outer).includes(field));
  return outputFields(unit).filter(({ name }) => !around.some((outer) => isHidden(name, outer)));
}

function some({ proof: { graph } }: Unit, type: string, fields: readonly Field[]): string {
  return fields.length === graph.fields.length
    ? type
    : `Pick<${type}, ${union(fields.map(({ name }) => literal(name)))}>`;
}

/** Some fields in the middle of a run, where only those that start set are sure to be. */
function stateSoFar(unit: Unit, fields: readonly Field[]): string {
  const sure = fields.filter((field) => field.hasInitial || requiredInput(unit.proof.graph).includes(field.name));
  const unsure = fields.filter((field) => !sure.includes(field));
  const set = some(unit, unit.state, sure);
  return unsure.length === 0 ? set : `${set} & Partial<${some(unit, unit.state, unsure)}>`;
}

/** An update as the stream shows it, where what was written to a history is a list of whole messages. */
function updateOf(unit: Unit, fields: readonly Field[], outcomes: readonly Outcome[]): string {
  const isOverwritten = (name: string): boolean =>
    outcomes.some(({ writes }) => writes.some(({ field, overwrites }) => field === name && overwrites));
  const histories = fields.filter(({ name, kind }) => kind === "messages" && !isOverwritten(name));
  const others = fields.filter((field) => !histories.includes(field));
  if (histories.length === 0 || others.length > 0) unit.isUpdateShown = true;
  if (histories.length === 0) return some(unit, unit.update, fields);
  return `${others.length > 0 ? `${some(unit, unit.update, others)} & ` : ""}Partial<${some(unit, unit.state, histories)}>`;
}

function events(unit: Unit, around: readonly Unit[], names: Names): string[] {
  const visible = shown(unit, around);
  const path = unit.path.length > 0 ? `, ${list(unit.path.map(literal))}` : "";
  const updates = new Map<string, string[]>();
  for (const { name, outcomes } of unit.proof.nodes) {
    const written = new Set(outcomes.flatMap(({ writes }) => writes.map(({ field }) => field)));
    const type = updateOf(
      unit,
      visible.filter((field) => written.has(field.name)),
      outcomes,
    );
    updates.set(type, [...(updates.get(type) ?? []), literal(name)]);
  }
  return [
    ...[...updates].map(([type, nodes]) => `${names.runtimeType("UpdateEvent")}<${union(nodes)}, ${type}${path}>`),
    `${names.runtimeType("StateEvent")}<${stateSoFar(unit, visible)}${path}>`,
    ...[...unit.children.values()].flat().flatMap((child) => events(child, [...around, unit], names)),
  ];
}

/** What a caller sees. */
export function publicTypes(root: Unit, module: Module): string {
  const { names } = module;
  const { graph, alwaysWritten } = root.proof;
  const units = unitsIn(root);
  const required = requiredInput(graph);
  const isNeeded = (name: string): boolean => required.includes(name) && !graph.defaulted?.includes(name);
  const input = graph.fields
    .filter(({ name }) => graph.input?.includes(name) ?? true)
    .map((field) => `${key(field.name)}${isNeeded(field.name) ? "" : "?"}: ${write(root, field, module)}`);
  const isSet = ({ name, hasInitial }: Field): boolean =>
    hasInitial || required.includes(name) || alwaysWritten.includes(name);
  const output = outputFields(root).map(
    (field) => `${key(field.name)}${isSet(field) ? "" : "?"}: ${holds(root, field, module)}`,
  );

  const pauses = canPause(graph);
  const questions = units.flatMap((unit) =>
    unit.proof.graph.nodes.flatMap(({ name, body }) =>
      [
        ...body.pauses.map(({ question }) => (question ? typeOf(question, module) : "unknown")),
        ...(body.mayPause ? ["unknown"] : []),
      ].map((type) => `${names.runtimeType("Interrupt")}<${literal(qualified(unit, name))}, ${type}>`),
    ),
  );
  const answers = units
    .flatMap(({ proof }) => proof.graph.nodes)
    .flatMap(({ body }) => [
      ...body.pauses.map(({ answer }) => (answer ? typeOf(answer, module) : "unknown")),
      ...(body.mayPause ? ["unknown"] : []),
    ]);
  // Linters object to a union that holds one type under two names.
  const namesOf = ({ proof }: Unit): string => JSON.stringify(proof.graph.nodes.map(({ name }) => name).sort());
  const nodeTypes = [...groupBy(units, namesOf).values()].map((same) => same[0]!.node);
  const allEvents = [
    ...events(root, [], names),
    `${names.runtimeType("CustomEvent")}<${union([...nodeTypes, `typeof ${names.runtime("START")}`])}>`,
    ...(graph.integration ? [`${names.langChain("TokenEvent", true)}<${union(nodeTypes)}>`] : []),
    ...(pauses ? [`${names.runtimeType("InterruptEvent")}<Question>`] : []),
    `${names.runtimeType("DoneEvent")}<Result>`,
  ];
  const inner = units
    .slice(1)
    .flatMap((unit) => unit.proof.graph.nodes.map(({ name }) => literal(qualified(unit, name))));
  return [
    `export type Input = ${block(input, "given")};`,
    `export type Output = ${block(output)};`,
    `export type Context = ${names.runtimeType("ContextOf")}<typeof spec>;`,
    ...(pauses
      ? [
          `export type Question = ${union(questions)};`,
          `export type Answer = ${answers.includes("unknown") ? "unknown" : union(answers)};`,
        ]
      : []),
    `export type Result = ${pauses ? `${names.runtimeType("MayPause")}<Output, Question>` : "Output"};`,
    `export type Event = ${union(allEvents)};`,
    `type Types = ${block([
      `state: ${stateSoFar(root, graph.fields)}`,
      "input: Input",
      "update: Update",
      "output: Output",
      "result: Result",
      `question: ${pauses ? "Question" : "never"}`,
      `answer: ${pauses ? "Answer" : "never"}`,
      "context: Context",
      `node: ${union(["Node", ...inner])}`,
      `limited: ${union(limitedIn(root).map(literal))}`,
      "event: Event",
      ...(graph.integration ? [`langchain: ${names.langChain("LangChainOptions", true)}`] : []),
    ])};`,
  ].join("\n\n");
}
