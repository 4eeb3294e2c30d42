// A write that seems to repeat what its channel holds, where there is nothing to repeat or the code takes it out again.
import type { Params } from "../../../diagnostics/messages.js";
import type { Span } from "../../../graph/graph.js";
import { descendants, ts } from "../../../typescript/index.js";
import { functionAround } from "../../read/syntax.js";
import { isEmptyAt } from "./empty.js";
import { isInIdleCatch } from "./idle-catch.js";
import { actionsOf, syntaxAt, type Doubt, type Scene } from "./scene.js";
import { isWhereEmpty } from "./where-empty.js";

const NOTHING_YET = "nothing is seen to fill it before this node runs, so there may be nothing to add twice";

export function doubtOfSubgraphEcho(scene: Scene, { node, fields }: { node: string; fields: string[] }): Doubt {
  return fields.every((name) => isEmptyAt(scene, node, name)) ? NOTHING_YET : undefined;
}

export function doubtOfEcho(scene: Scene, { node, fields: all }: Params<"state-echo">, span: Span): Doubt {
  const fields = all.filter((name) => !isEmptyAt(scene, node, name));
  if (fields.length === 0) return NOTHING_YET;
  const at = syntaxAt(scene, span);
  if (!at) return undefined;
  const places = placesLike(at);
  const isEmpty = (one: ts.Node): boolean => fields.every((name) => isWhereEmpty(scene, one, name));
  if (places.every(isEmpty)) return "it is written back only where it is empty";
  if (places.every((one) => isEmpty(one) || isInIdleCatch(scene, one)))
    return "it is in a `catch`, and nothing in the `try` is seen to throw";
  if (fields.every((name) => isMarked(scene, name, at))) return "it has a mark that the reducer looks for";
  // As a wrapper does with `after[key] !== before[key]`.
  const isCompared = (name: string): boolean => {
    const compares = new RegExp(String.raw`\w(\[[a-zA-Z]\w*\]|\.${name.replace(/\W/g, ".")})\s*[!=]==\s*\w+\1`);
    return actionsOf(scene, node).some((action) => compares.test(action.getText()));
  };
  const isCut = (name: string): boolean =>
    at.getText().endsWith(".slice(-1)") ||
    (/\.filter\([^]*=>\s*!([^]*)$/.exec(at.getText())?.[1]?.includes(`${name}.`) ?? false);
  return fields.every(isCut) || fields.every(isCompared)
    ? "the code may take out what was there before it returns"
    : undefined;
}

/** The first `return state` of a function stands for all of them. */
function placesLike(at: ts.Node): ts.Node[] {
  const fn = functionAround(at);
  if (!fn || !ts.isReturnStatement(at)) return [at];
  return descendants(fn, (one) => ts.isReturnStatement(one) && one.expression?.getText() === at.expression?.getText());
}

/** Whether a list starts with a word or a constant that its reducer names too, as one that says "replace" does. */
function isMarked({ builder }: Scene, name: string, at: ts.Node): boolean {
  const { reducer } = builder.state.channels.find((one) => one.name === name)!;
  const [list] = descendants(at, ts.isArrayLiteralExpression) as ts.ArrayLiteralExpression[];
  const mark = list?.elements[0]?.getText() ?? "";
  const code = typeof reducer === "object" && reducer.value.kind === "function" ? reducer.value.node.getText() : "";
  return /^(["'].+["']|[A-Z_]{3,})$/.test(mark) && code.includes(mark);
}
