// The part of a machine that serves a server: the types of what a client may send, and the nodes whose tokens it may not see.
import type { Accepts, Asked, PauseTypes, ShortType, ShortTypes } from "../graph/accepts.js";
import type { GraphTypes, ValueType } from "../graph/changes.js";
import { groupBy, uniqueBy } from "../graph/collections.js";
import type { Graph } from "../graph/graph.js";
import { shorten, withoutUndefined } from "../graph/short-types.js";
import { qualified, withInner, type Declarations, type Module } from "./declarations.js";
import { dataText, literal } from "./text.js";

type Question = PauseTypes & { kind: "question" };
type Entries<T> = (readonly [string, T])[];

export function acceptsMember(root: Declarations, { typesOf }: Module): string {
  return `// What a server checks of a client, and keeps from it.\naccepts: ${dataText(acceptsOf(root, typesOf), literal)}`;
}

function acceptsOf(root: Declarations, typesOf: (graph: Graph) => GraphTypes): Accepts {
  const { graph } = root.proof;
  const types = typesOf(graph);
  const given = graph.fields.filter(({ name }) => graph.input?.includes(name) ?? true);
  const pauses = withInner(root).flatMap((own) =>
    own.proof.graph.nodes.flatMap(({ name }) =>
      typesOf(own.proof.graph)
        .pauses(name)
        .map((pause) => ({ ...pause, node: qualified(own, name) })),
    ),
  );
  const byNode = <T extends { node: string }>(all: T[]): Entries<T[]> => [...groupBy(all, ({ node }) => node)];
  const questions = byNode(pauses.filter((pause) => pause.kind === "question"));
  // A question is written only where it tells one type of answer from another.
  const differ = (all: Question[]): boolean =>
    all.length > 1 && new Set(shorten(all.map(({ answer }) => answer)).types.map(textOf)).size > 1;

  const wholes: ValueType[] = [];
  /** Gives the type's short form, once all have been shortened together. */
  const later = (type: ValueType): (() => ShortType) => {
    const at = wholes.push(type) - 1;
    return () => short.types[at]!;
  };
  const input = given
    .filter(({ kind }) => kind !== "messages")
    .map(({ name }) => [name, later(withoutUndefined(types.write(name)?.values ?? "unknown"))] as const);
  const schema = given.flatMap(({ name, kind }) => {
    const type = types.bySchema(name);
    return type ? [[name, later(kind === "messages" ? "unknown" : withoutUndefined(type))] as const] : [];
  });
  const answers = questions.map(([node, all]): readonly [string, () => ShortType | Asked[]] => {
    if (!differ(all)) return [node, later(all[0]!.answer)];
    const sides = all.map((one) => [one, later(one.question), later(one.answer)] as const);
    const asked = (): Asked[] => sides.map(([one, question, answer]) => askedOf(one, question(), answer()));
    return [node, () => uniqueBy(asked(), textOf)];
  });
  const approvals = byNode(pauses.filter((pause) => pause.kind === "approval")).map(([node, all]) => {
    const byTool = [...groupBy(all, ({ tool }) => tool)].flatMap(([tool, same]) =>
      tool === undefined ? [] : [[tool, later({ anyOf: same.map(({ args }) => args) })] as const],
    );
    return [node, (): ShortTypes | "unknown" => known(byTool) ?? "unknown"] as const;
  });
  const short = shorten(wholes);

  const hidden = graph.isMetered ? [...new Set(privateNodes(root))] : [];
  const parts = {
    input: known(input),
    schema: schema.length > 0 ? Object.fromEntries(schema.map(([name, type]) => [name, type()])) : undefined,
    answers: known(answers),
    approvals: known(approvals),
    private: hidden.length > 0 ? hidden : undefined,
    shared: short.shared.length > 0 ? short.shared : undefined,
  };
  return Object.fromEntries(Object.entries(parts).filter(([, part]) => part));
}

function textOf(data: unknown): string {
  return JSON.stringify(data);
}

/** The entries that say something, if any does. */
function known<T>(entries: Entries<() => T>): Record<string, T> | undefined {
  const kept = entries.map(([name, type]) => [name, type()] as const).filter(([, type]) => type !== "unknown");
  return kept.length > 0 ? Object.fromEntries(kept) : undefined;
}

function askedOf({ after, hasSchema }: Question, question: ShortType, answer: ShortType): Asked {
  return {
    ...(question !== "unknown" && { question }),
    ...(after && { after }),
    answer,
    ...(hasSchema && { hasSchema }),
  };
}

/**
 * `passes` says whether an output field of this graph can reach the client. That of a subgraph goes to the field of its
 * name, and that of a `run.call` wherever the calling node may write it.
 */
function privateNodes(own: Declarations, passes = (_field: string) => true, hidden: readonly string[] = []): string[] {
  const { graph, nodes } = own.proof;
  const fields = graph.fields.map(({ name }) => name);
  const shown = (graph.output?.map(({ name }) => name) ?? fields).filter(passes);
  // As in the events of a stream, a field that one graph hides is hidden in all the graphs inside it.
  const below = [...hidden, ...fields.filter((field) => !shown.includes(field))];
  return nodes.flatMap(({ name, outcomes, child }) => {
    const isPublic = outcomes.some(({ writes }) => writes.some(({ field }) => shown.includes(field)));
    const reaches = (field: string): boolean => (child ? shown.includes(field) : isPublic && !below.includes(field));
    const inner = (own.children.get(name) ?? []).flatMap((one) => privateNodes(one, reaches, below));
    return isPublic ? inner : [qualified(own, name), ...inner];
  });
}
