// Faults within one function: writing the state back into itself, changing it in place, writing nothing, a misplaced pause.
import { groupBy } from "../graph/collections.js";
import type { Diagnostic } from "../diagnostics/diagnostic.js";
import { diagnose } from "../diagnostics/messages.js";
import { quote } from "../diagnostics/words.js";
import { canPause, edgesOf, type Graph, type Mutation, type Node, type Span } from "../graph/graph.js";

export function checkEchoes({ nodes }: Graph): Diagnostic[] {
  return nodes.flatMap(({ name, outcomes }) => {
    const echoes = outcomes.flatMap(({ writes }) => writes.filter(({ echo }) => echo));
    return [...groupBy(echoes, ({ span }) => JSON.stringify(span)).values()].map((writes) =>
      diagnose("state-echo", writes[0]!.span, { node: name, fields: [...new Set(writes.map(({ field }) => field))] }),
    );
  });
}

export function checkMutations({ nodes, start, fields }: Graph): Diagnostic[] {
  const report = (who: string, mutations: readonly Mutation[]): Diagnostic[] =>
    mutations.map(({ field, span }) => diagnose("state-mutation", span, { who, field }));
  const all = [
    ...report("the start router", start.body.mutations),
    ...fields.flatMap(({ mutations }) => report("a reducer", mutations)),
    ...nodes.flatMap((node) => [
      ...report(quote(node.name), node.body.mutations),
      ...edgesOf(node).flatMap(({ body }) => report(`the router of ${quote(node.name)}`, body.mutations)),
    ]),
  ];
  return oncePerPlace(all);
}

export function checkEmptyWrites({ nodes }: Graph): Diagnostic[] {
  const isAlwaysEmpty = (writes: Node["outcomes"][number]["writes"]): boolean => writes.every(({ empty }) => empty);
  return oncePerPlace(
    nodes.flatMap(({ name, outcomes }) =>
      [
        ...groupBy(
          outcomes.flatMap(({ writes }) => writes),
          ({ field }) => field,
        ),
      ].flatMap(([field, writes]) => {
        const write = isAlwaysEmpty(writes) ? writes[0] : writes.find(({ trims }) => trims);
        return write ? diagnose("no-op-write", write.span, { node: name, field, trims: write.trims === true }) : [];
      }),
    ),
  );
}

export function checkCaughtPauses({ nodes }: Graph): Diagnostic[] {
  return oncePerPlace(
    nodes.flatMap(({ name, body }) =>
      body.pauses.filter(({ caught }) => caught).map(({ span }) => diagnose("caught-interrupt", span, { node: name })),
    ),
  );
}

export function checkQuestions({ nodes }: Graph): Diagnostic[] {
  return oncePerPlace(
    nodes.flatMap(({ name, body, callees }) => {
      const asks = callees.some(({ graph }) => canPause(graph));
      const calls = (body.unstableCalls ?? []).filter(({ isRemade }) => isRemade || asks);
      return [...body.pauses, ...calls].flatMap((site) => {
        const { span, unstable } = site;
        if (!unstable) return [];
        const where = ({ file, line }: Span): string => (file === span.file ? ` on line ${line}` : "");
        const [made, used] = [where(unstable.made), unstable.used && where(unstable.used)];
        return diagnose("unstable-question", span, {
          node: name,
          call: unstable.text,
          made,
          used,
          isCall: "isRemade" in site,
        });
      });
    }),
  );
}

export function checkRouterPauses({ start, nodes }: Graph): Diagnostic[] {
  const pauses = [start, ...nodes.flatMap(edgesOf)].flatMap(({ body }) => body.pauses);
  return oncePerPlace(pauses.map(({ span }) => diagnose("router-interrupt", span, undefined)));
}

/** A helper's fault is one fault, however many nodes call it. */
function oncePerPlace(diagnostics: readonly Diagnostic[]): Diagnostic[] {
  return [...groupBy(diagnostics, ({ file, line, column }) => `${file}:${line}:${column}`).values()].map(
    ([first]) => first!,
  );
}
