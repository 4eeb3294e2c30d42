// The types of a generated module.
import { groupBy, uniqueBy } from "../graph/collections.js";
import { effectsOf } from "../graph/effects.js";
import type { Field, Node, Outcome } from "../graph/graph.js";
import { canPause, requiredInput } from "../graph/queries.js";
import { key, list, literal, union, type Names } from "./text.js";
import { limitedIn, qualified, typeOf, withInner, type Module, type Declarations } from "./declarations.js";

const FALLBACKS = { value: "unknown", sum: "number", append: "unknown[]", merge: "object", reducer: "unknown" };

/** The exported names, which are taken before any import can be. */
export const TYPE_NAMES = ["Context", "Input", "Output", "Result", "Event", "Question", "Answer", "Types"];

/** With no members, what is `given` must refuse every key, and what is `read` must offer none. */
function block(members: readonly string[], use: "given" | "read" = "read"): string {
  if (members.length === 0) return use === "given" ? "Record<string, never>" : "Record<never, never>";
  return `{ ${members.join("; ")} }`;
}

/** A type that cannot be named is derived from the spec's. Inside a subgraph there is none to derive it from. */
function holds(own: Declarations, field: Field, module: Module): string {
  if (field.kind === "messages") return `${module.names.libraryType(module.integration!, "Message")}[]`;
  if (field.holds) return typeOf(field.holds, module);
  return own.path.length > 0
    ? FALLBACKS[field.kind]
    : `${module.names.runtimeType("StateOf")}<typeof spec>[${literal(field.name)}]`;
}

function write(own: Declarations, field: Field, module: Module): string {
  const held = `${own.state}[${literal(field.name)}]`;
  const derived = own.path.length > 0 ? "unknown" : undefined;
  const taken =
    field.kind === "messages"
      ? module.names.libraryType(module.integration!, "MessagesWrite")
      : field.write
        ? typeOf(field.write, module)
        : field.kind === "value"
          ? held
          : (derived ?? `${module.names.runtimeType("WriteOf")}<typeof spec, ${literal(field.name)}>`);
  // Every object inherits `toString` and its like, and must still be able to leave such a field out.
  const inherited =
    field.name in Object.prototype && !field.name.startsWith("__") ? [`Object[${literal(field.name)}]`] : [];
  return taken === "unknown"
    ? taken
    : union([
        taken,
        `${module.names.runtimeType("Overwrite")}<${held}>`,
        ...(field.kind === "value" ? [] : ["undefined"]),
        ...inherited,
      ]);
}

export function graphTypes(own: Declarations, module: Module): string {
  const { fields, nodes } = own.proof.graph;
  const exported = own.path.length > 0 ? "" : "export ";
  const held = (field: Field): string => `${key(field.name)}: ${holds(own, field, module)}`;
  const written = (field: Field): string => `${key(field.name)}?: ${write(own, field, module)}`;
  const types = [
    `${own.node} = ${union(nodes.map(({ name }) => literal(name)))}`,
    `${own.state} = ${block(fields.map(held))}`,
  ];
  if (exported || own.isUpdateShown) types.push(`${own.update} = ${block(fields.map(written), "given")}`);
  return types.map((type) => `${exported}type ${type};`).join("\n");
}

function outputFields({ proof: { graph } }: Declarations): Field[] {
  return graph.fields.filter((field) => graph.output?.some(({ name }) => name === field.name) ?? true);
}

/** The fields that a graph's events show: its own `output`, less those that a graph around it hides. */
function shown(own: Declarations, around: readonly Declarations[]): Field[] {
  const isHidden = (name: string, outer: Declarations): boolean =>
    outer.proof.graph.fields.some((field) => field.name === name && !outputFields(outer).includes(field));
  return outputFields(own).filter(({ name }) => !around.some((outer) => isHidden(name, outer)));
}

function some({ proof: { graph } }: Declarations, type: string, fields: readonly Field[]): string {
  return fields.length === graph.fields.length
    ? type
    : `Pick<${type}, ${union(fields.map(({ name }) => literal(name)))}>`;
}

/** Some fields in the middle of a run, where only those that start set are sure to be. */
function stateSoFar(own: Declarations, fields: readonly Field[]): string {
  const sure = fields.filter((field) => field.hasInitial || requiredInput(own.proof.graph).includes(field.name));
  const unsure = fields.filter((field) => !sure.includes(field));
  const set = some(own, own.state, sure);
  return unsure.length === 0 ? set : `${set} & Partial<${some(own, own.state, unsure)}>`;
}

/** An update as the stream shows it, where what was written to a history is a list of whole messages. */
function updateOf(own: Declarations, visible: readonly Field[], outcomes: readonly Outcome[]): string {
  const writes = outcomes.flatMap((outcome) => outcome.writes);
  const written = new Set(writes.map(({ field }) => field));
  const fields = visible.filter(({ name }) => written.has(name));
  const isOverwritten = (name: string): boolean => writes.some(({ field, overwrites }) => field === name && overwrites);
  const histories = fields.filter(({ name, kind }) => kind === "messages" && !isOverwritten(name));
  const others = fields.filter((field) => !histories.includes(field));
  if (histories.length === 0 || others.length > 0) own.isUpdateShown = true;
  if (histories.length === 0) return some(own, own.update, fields);
  return `${others.length > 0 ? `${some(own, own.update, others)} & ` : ""}Partial<${some(own, own.state, histories)}>`;
}

function events(own: Declarations, around: readonly Declarations[], names: Names): string[] {
  const visible = shown(own, around);
  const path = own.path.length > 0 ? `, ${list(own.path.map(literal))}` : "";
  const updates = groupBy(own.proof.nodes, ({ outcomes }) => updateOf(own, visible, outcomes));
  const event = (type: string, nodes: readonly Node[]): string =>
    `${names.runtimeType("UpdateEvent")}<${union(nodes.map(({ name }) => literal(name)))}, ${type}${path}>`;
  return [
    ...[...updates].map(([type, nodes]) => event(type, nodes)),
    `${names.runtimeType("StateEvent")}<${stateSoFar(own, visible)}${path}>`,
    ...[...own.children.values()].flat().flatMap((child) => events(child, [...around, own], names)),
  ];
}

/** What a caller sees. */
export function publicTypes(root: Declarations, module: Module): string {
  const { names, integration } = module;
  const { graph, alwaysWritten } = root.proof;
  const graphs = withInner(root);
  const required = requiredInput(graph);
  const isNeeded = (name: string): boolean => required.includes(name) && !graph.defaulted?.includes(name);
  const given = graph.fields.filter(({ name }) => graph.input?.includes(name) ?? true);
  const input =
    given.length > 0 && !given.some(({ name }) => isNeeded(name))
      ? some(root, root.update, given)
      : block(
          given.map((field) => `${key(field.name)}${isNeeded(field.name) ? "" : "?"}: ${write(root, field, module)}`),
          "given",
        );
  const isSet = ({ name, hasInitial }: Field): boolean =>
    hasInitial || required.includes(name) || alwaysWritten.includes(name);
  const returned = outputFields(root);
  const output =
    returned.length > 0 && returned.every(isSet)
      ? some(root, root.state, returned)
      : block(returned.map((field) => `${key(field.name)}${isSet(field) ? "" : "?"}: ${holds(root, field, module)}`));

  const pauses = canPause(graph);
  const typesOf = ({ body }: Node, side: "question" | "answer"): string[] => [
    ...effectsOf(body, "pause").map(({ [side]: type }) => (type ? typeOf(type, module) : "unknown")),
    ...(body.mayPause ? ["unknown"] : []),
  ];
  const all = graphs.flatMap((own) => own.proof.graph.nodes.map((node) => ({ node, name: qualified(own, node.name) })));
  const questions = all.flatMap(({ node, name }) =>
    typesOf(node, "question").map((type) => `${names.runtimeType("Interrupt")}<${literal(name)}, ${type}>`),
  );
  const answers = all.flatMap(({ node }) => typesOf(node, "answer"));
  // Linters object to a union that holds one type under two names.
  const namesOf = ({ proof }: Declarations): string => JSON.stringify(proof.graph.nodes.map(({ name }) => name).sort());
  const nodeTypes = uniqueBy(graphs, namesOf).map(({ node }) => node);
  const allEvents = [
    ...events(root, [], names),
    `${names.runtimeType("CustomEvent")}<${union([...nodeTypes, `typeof ${names.runtime("START")}`])}>`,
    ...(integration ? [`${names.libraryType(integration, "TokenEvent")}<${union(nodeTypes)}>`] : []),
    ...(graph.isMetered
      ? [`${names.runtimeType("UsageEvent")}<${union([...nodeTypes, `typeof ${names.runtime("START")}`])}>`]
      : []),
    ...(pauses ? [`${names.runtimeType("InterruptEvent")}<Question>`] : []),
    `${names.runtimeType("DoneEvent")}<Result>`,
  ];
  const inner = all.slice(graph.nodes.length).map(({ name }) => literal(name));
  return [
    `export type Input = ${input};`,
    `export type Output = ${output};`,
    `export type Context = ${names.runtimeType("ContextOf")}<typeof spec>;`,
    ...(pauses
      ? [
          `export type Question = ${union(questions)};`,
          `export type Answer = ${answers.includes("unknown") ? "unknown" : union(answers)};`,
        ]
      : []),
    `export type Result = ${pauses ? `${names.runtimeType("MayPause")}<Output, Question>` : "Output"};`,
    `\nexport type Event = ${union(allEvents)};`,
    `\ntype Types = ${block([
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
      ...(integration
        ? [`${key(integration.option.name)}: ${names.libraryType(integration, integration.option.type)}`]
        : []),
    ])};`,
  ].join("\n");
}
