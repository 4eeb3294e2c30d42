// Whether two callers of one function get the very same graph, so that its nodes need be read only once.
import { descendants, ts } from "../../typescript/index.js";
import type { Closure, Scope, Slot, Value } from "../../read/evaluate/values.js";
import { keyOf } from "./builder.js";
import type { ProjectEvaluator } from "./evaluator.js";
import type { Argument, Builder, Channel, RecordedCall } from "./model.js";
import { functionAround } from "./syntax.js";

const DEEPEST = 8;

export function isSameReading(ev: ProjectEvaluator, first: Builder, second: Builder, depth = 0): boolean {
  const same = (a: Argument | string | undefined, b: Argument | string | undefined): boolean =>
    a === b || (typeof a === "object" && typeof b === "object" && isSameValue(ev, a.value, b.value, depth));
  const sameChannel = (a: Channel, b: Channel): boolean =>
    a.name === b.name && a.syntax === b.syntax && same(a.reducer, b.reducer) && same(a.initial, b.initial);
  const sameCall = (a: RecordedCall, b: RecordedCall): boolean => {
    if (a.site !== b.site || keyOf(a) !== keyOf(b)) return false;
    if (a.kind === "router" && b.kind === "router")
      return same(a.router, b.router) && pairwise(a.paths ?? [], b.paths ?? [], (x, y) => x.label === y.label);
    if (a.kind === "compile" && b.kind === "compile") return pairwise(a.breakpoints, b.breakpoints, Object.is);
    if (a.kind !== "node" || b.kind !== "node") return true;
    return (
      same(a.action, b.action) && pairwise([...a.options], [...b.options], (x, y) => x[0] === y[0] && same(x[1], y[1]))
    );
  };
  const settings = ({ defaults, isRetried, gaps, state }: Builder): string =>
    JSON.stringify([defaults, isRetried, gaps.length, state.open, state.input, state.output]);
  return (
    settings(first) === settings(second) &&
    pairwise(first.state.channels, second.state.channels, sameChannel) &&
    pairwise(first.calls, second.calls, sameCall)
  );
}

function isSameValue(ev: ProjectEvaluator, a: Value, b: Value, depth: number): boolean {
  if (a === b) return true;
  if (depth > DEEPEST) return false;
  const same = (x: { value: Value }, y: { value: Value }): boolean => isSameValue(ev, x.value, y.value, depth + 1);
  if (a.kind === "constant" && b.kind === "constant") return Object.is(a.value, b.value) && a.soft === b.soft;
  if (a.kind === "function" && b.kind === "function") return a.node === b.node && pairwise(heldBy(a), heldBy(b), same);
  if (a.kind === "list" && b.kind === "list")
    return (
      !a.unstable &&
      !b.unstable &&
      pairwise(a.items, b.items, (x, y) => x.when === y.when && x.many === y.many && same(x, y))
    );
  if (a.kind === "object" && b.kind === "object")
    return (
      a.node === b.node &&
      a.open === b.open &&
      !a.unstable &&
      !b.unstable &&
      pairwise([...a.properties], [...b.properties], (x, y) => x[0] === y[0] && same(x[1], y[1]))
    );
  if (a.kind !== "native" || b.kind !== "native") return false;
  const [x, y] = [ev.library.objects.get(a), ev.library.objects.get(b)];
  if (x?.compiled && y?.compiled) return isSameReading(ev, x.compiled, y.compiled, depth + 1);
  return !!x?.toolNode && !!y?.toolNode && pairwise(x.toolNode, y.toolNode, same);
}

/** What a function may use of the functions around it. It may call their other inner functions, so all of those count. */
function heldBy({ node, scope }: Closure): Pick<Slot, "value">[] {
  let outermost = functionAround(node);
  if (!outermost && !ts.findAncestor(node.parent, ts.isClassLikeDeclaration)) return [];
  while (outermost && functionAround(outermost)) outermost = functionAround(outermost);
  const inner = descendants(outermost ?? node, (at) => ts.isIdentifier(at) && functionAround(at) !== outermost);
  const names = new Set(inner.map((name) => name.getText()));
  const held: Pick<Slot, "value">[] = scope?.self ? [{ value: scope.self }] : [];
  for (let at: Scope | undefined = scope; at; at = at.parent)
    for (const [declaration, slot] of at.slots)
      if (names.has(ts.getNameOfDeclaration(declaration as ts.Declaration)?.getText() ?? "")) held.push(slot);
  return held;
}

function pairwise<T>(a: readonly T[], b: readonly T[], same: (x: T, y: T) => boolean): boolean {
  return a.length === b.length && a.every((one, at) => same(one, b[at]!));
}
