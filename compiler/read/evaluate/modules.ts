// The objects and lists of a module. They are constants but for the keys that some code may change, and of those it is
// still known which functions they were given while the modules loaded, so that a registry of handlers can be followed.
import { isGeneric, isVague, ts, type Type } from "../../typescript/index.js";
import { changesTo, type InPlaceChange } from "./aliases.js";
import { runsOnlyAtLoad } from "./load-time.js";
import type { Evaluator } from "./evaluator.js";
import { ALWAYS, TooComplex } from "./guards.js";
import { declarationOf } from "./lists.js";
import { runStatement } from "./statements.js";
import { isReference, newScope, UNDEFINED } from "./values.js";
import type { ListValue, ObjectValue, Single, Value } from "./values.js";

type Container = ObjectValue | ListValue;

/** Follows what the spec's files do as they load, beside declaring things. Each statement is taken to run or not. */
export function loadModules(ev: Evaluator): void {
  const acts = (node: ts.Statement): boolean =>
    ts.isExpressionStatement(node) ||
    ts.isIterationStatement(node, false) ||
    ts.isIfStatement(node) ||
    ts.isTryStatement(node) ||
    ts.isBlock(node);
  const statements = ev.sources.files.toReversed().flatMap((file) => file.statements.filter(acts));
  for (const statement of statements) {
    try {
      ev.activate(undefined, () =>
        ev.fork(
          ev.guards.fresh(),
          () => runStatement(ev, statement, newScope(undefined, true)),
          () => UNDEFINED,
        ),
      );
    } catch (error) {
      if (!(error instanceof TooComplex) && !(error instanceof RangeError)) throw error;
      for (const site of ev.changes.keys()) ev.changes.set(site, "lost");
    }
  }
  // What has been stored meanwhile may be changed through the variable that now holds it.
  for (const [declaration, value] of statements.length > 0 ? ev.constants : [])
    if (value) markChanges(ev, declaration, value);
}

/** Notes whether a change at load time has reached a container that is known. */
export function noteChange(ev: Evaluator, target: Single, site: ts.Node): void {
  if (ev.now.phase === 0 && ev.changes.get(site) !== "lost")
    ev.changes.set(site, target.kind === "unknown" ? "lost" : "followed");
}

/** Whether all that is ever stored in a container has been seen. */
export function isFilledAtLoad(ev: Evaluator, { changedAt }: Container): boolean {
  if (!changedAt || changedAt === true) return false;
  return [...changedAt].every((site) => ev.changes.get(site) === "followed" && runsOnlyAtLoad(ev.sources, site));
}

function containersIn(ev: Evaluator, values: readonly Value[]): Container[] {
  const singles = values.flatMap((value) => ev.singles(value, ALWAYS));
  return singles.filter((single) => single.kind === "object" || single.kind === "list");
}

/** With no key, all that it holds. */
function inside(ev: Evaluator, container: Container, key: string | undefined): Container[] {
  if (container.kind === "list")
    return containersIn(
      ev,
      container.items.map(({ value }) => value),
    );
  const held = key === undefined ? [...container.properties.values()] : (container.properties.get(key) ?? []);
  return containersIn(ev, [...[held].flat().map(({ value }) => value), ...(container.others ?? [])]);
}

/** Marks the parts of a variable's value that the spec's files may change. */
export function markChanges(
  ev: Evaluator,
  declaration: ts.Node,
  value: Value,
  counts = (_: InPlaceChange): boolean => true,
): void {
  const at = (path: InPlaceChange["path"]): Container[] =>
    path.reduce((found, key) => [...new Set(found.flatMap((one) => inside(ev, one, key)))], containersIn(ev, [value]));
  if (at([]).length === 0 || ts.isSourceFile(declaration) || ts.isEnumDeclaration(declaration)) return;
  for (const change of changesTo(ev.sources, declaration, (path) => at(path).length > 0).filter(counts)) {
    const reached = new Set(at(change.path));
    if (change.isLoose) for (const one of reached) for (const inner of inside(ev, one, undefined)) reached.add(inner);
    for (const container of reached) {
      if (change.isLoose && !mayBe(ev, container, change.target)) continue;
      const isNews = loosen(container, container.kind === "list" ? undefined : change.key);
      if (isNews && ev.now.phase > 0 && ev.isOld(container)) ev.lateChanges++;
      if (container.changedAt !== true) container.changedAt = new Set(container.changedAt).add(change.site);
    }
  }
}

function mayBe({ checker }: Evaluator, { node }: Container, expression: ts.Node): boolean {
  const [own, other] = [declarationOf(node), expression].map((one) =>
    checker.getWidenedType(checker.getTypeAtLocation(one)).getNonNullableType(),
  ) as [Type, Type];
  return (
    isVague(other) ||
    isGeneric(checker, other) ||
    checker.isTypeAssignableTo(own, other) ||
    checker.isTypeAssignableTo(other, own)
  );
}

/** Returns whether the key, or with none every key, was still taken to be constant. */
export function loosen(container: Container, key: string | undefined): boolean {
  const { unstable } = container;
  if (unstable === true || (key !== undefined && unstable?.has(key))) return false;
  container.unstable = key === undefined ? true : new Set(unstable).add(key);
  return true;
}

/** Notes that a function changes something that outlives it. From then on, what is read from there may be anything. */
export function destabilise(
  ev: Evaluator,
  container: Container,
  key: string | undefined,
  stored: readonly Value[],
): void {
  const storesCode = stored.some((value) =>
    ev.singles(value).some((single) => isReference(single) || single.kind === "unknown"),
  );
  const wasWhole = storesCode && isFilledAtLoad(ev, container);
  if (storesCode) container.changedAt = true;
  if (loosen(container, key) || wasWhole) ev.lateChanges++;
}
