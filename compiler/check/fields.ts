// Faults in how fields are used: a read before any write, a write that repeats or does nothing, a change in place.
import { finding, type Finding } from "../diagnostics/messages.js";
import { groupBy } from "../graph/collections.js";
import { bodiesOf } from "../graph/queries.js";
import { isWhole, oncePerPlace, type Analysis } from "./analysis.js";

/** One missing write is one mistake, so each field is reported where it is first read. */
export function checkReads(analysis: Analysis): Finding[] {
  // Whether a field that a parent graph hands in is set is the parent's affair.
  const reads = analysis.dataFlow.earlyReads.filter(({ field }) => !analysis.flow.entry.values.has(field));
  return [...groupBy(isWhole(analysis) ? reads : [], ({ field }) => field).values()].map((all) => {
    const { field, reader, sure, path, span } = all.find((read) => read.sure) ?? all[0]!;
    return finding("read-before-write", span, { field, reader, sure, path });
  });
}

export function checkSaveable({ graph }: Analysis): Finding[] {
  return graph.fields.flatMap(({ name, span, unsaveable }) =>
    unsaveable ? finding("unsaveable-state", span, { field: name, ...unsaveable }) : [],
  );
}

export function checkEchoes({ graph }: Analysis): Finding[] {
  return graph.nodes.flatMap(({ name, outcomes }) => {
    const echoes = outcomes.flatMap(({ writes }) => writes.filter(({ echo }) => echo));
    return [...groupBy(echoes, ({ span }) => JSON.stringify(span)).values()].map((writes) =>
      finding("state-echo", writes[0]!.span, { node: name, fields: [...new Set(writes.map(({ field }) => field))] }),
    );
  });
}

export function checkMutations({ graph }: Analysis): Finding[] {
  const reducers = graph.fields.map((body) => ({ owner: { kind: "reducer" } as const, body }));
  const [start, ...others] = bodiesOf(graph);
  const all = [start!, ...reducers, ...others].flatMap(({ owner, body }) =>
    body.mutations.map(({ field, span }) => finding("state-mutation", span, { owner, field })),
  );
  return oncePerPlace(all);
}

export function checkEmptyWrites({ graph }: Analysis): Finding[] {
  const all = graph.nodes.flatMap(({ name, outcomes }) => {
    const own = outcomes.flatMap(({ writes }) => writes);
    return [...groupBy(own, ({ field }) => field)].flatMap(([field, writes]) => {
      const write = writes.every(({ empty }) => empty) ? writes[0] : writes.find(({ trims }) => trims);
      return write ? finding("no-op-write", write.span, { node: name, field, trims: write.trims === true }) : [];
    });
  });
  return oncePerPlace(all);
}
