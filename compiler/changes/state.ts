// What becomes of a thread's state.
import { nearest } from "../diagnostics/words.js";
import type { Field } from "../graph/graph.js";
import { misfitOf } from "./assignable.js";
import { conversionOf, placeOfMigration, sourcesOf, versionOf, type Break, type Change } from "./change.js";

export function compareVersions(change: Change): Break[] {
  const [old, now] = [versionOf(change.old.graph), versionOf(change.now.graph)];
  return old !== null && now !== null && now < old
    ? [{ kind: "version", old, now, span: placeOfMigration(change) }]
    : [];
}

/** A function that would leave an old thread as it is, such as one that is all under `if (from < 2)`, is not missed. */
export function compareConversions(change: Change): Break[] {
  const { old, now, converts } = change;
  const { state, span } = now.graph.migration ?? {};
  if (converts || typeof state !== "string" || state === old.graph.migration?.state) return [];
  const gives = conversionOf(old, now)?.gives;
  const acts = [...(gives ?? [])].some(
    ([name, { isMade, moved }]) => now.field(name) && (isMade || moved.some((source) => source !== name)),
  );
  return acts || !gives ? [{ kind: "skipped", span: span! }] : [];
}

export function compareFields(change: Change): Break[] {
  const { old, now, conversion, isKept } = change;
  const span = placeOfMigration(change);
  const added = now.graph.fields.filter(({ name }) => !old.field(name));
  const heirOf = ({ name, kind }: Field): string | undefined => {
    const alike = added.filter(
      (one) => one.kind === kind && !misfitOf(old.types.holds(name), now.types.holds(one.name)),
    );
    const names = alike.map((one) => one.name);
    return names.length === 1 ? names[0] : nearest(name, names);
  };
  if (conversion) {
    const left = [...conversion.gives].filter(
      ([name, { isMade, moved }]) => !now.field(name) && (isMade || moved.length > 0) && !conversion.uses.has(name),
    );
    return left.map(([field]) => ({ kind: "left", field, span }));
  }
  return old.graph.fields.flatMap((was): Break[] => {
    const [field, is] = [was.name, now.field(was.name)];
    if (isKept(field)) return [];
    if (is) return [{ kind: "field-kind", field, old: was.kind, now: is.kind, span: is.span }];
    return [{ kind: "field-gone", field, heir: heirOf(was), span }];
  });
}

export function compareFieldTypes(change: Change): Break[] {
  const { old, now, conversion } = change;
  return now.graph.fields.flatMap(({ name: field, span, allowsUndefined }): Break[] => {
    const given = conversion?.gives.get(field);
    if (given?.isEmpty && !given.isMade && given.moved.length === 0 && !allowsUndefined)
      return [{ kind: "emptied", field, span: placeOfMigration(change) }];
    return sourcesOf(change, field).flatMap((source) => {
      const misfit = misfitOf(old.types.holds(source), now.types.holds(field));
      return misfit ? [{ kind: "field-type", field, source, misfit, span }] : [];
    });
  });
}
