// One router after every node, which returns the first step that is not done. No path map needs the label of an earlier step.
import { place, RUN } from "../../../check/model/places.js";
import type { Params } from "../../../diagnostics/messages.js";
import { reachable } from "../../../graph/digraph.js";
import type { Span } from "../../../graph/graph.js";
import { descendants, symbolOf, ts } from "../../../typescript/index.js";
import { writesIn } from "../../read/model.js";
import { FAILURE, nodeNamed, routersOf, syntaxAt, wordsOf, type Doubt, type Scene } from "./scene.js";

export function doubtOfStepDone(scene: Scene, { node: from, label }: Params<"route-mismatch">, span: Span): Doubt {
  const { flow } = scene;
  const [step, index] = [nodeNamed(scene, label), flow.index(from)];
  const isShared = routersOf(scene, from).some((own) => routersOf(scene).filter((one) => one === own).length > 1);
  if (!step || index === undefined || !isShared || !flow.live.has(place(index, RUN))) return undefined;
  if (!reachable([place(index, RUN)], flow.previous).has(place(flow.index(label)!, RUN))) return undefined;
  const names = namesTested(scene, syntaxAt(scene, span));
  // To go back after a failure is a retry, which does need its label.
  const marksDone = writesIn(step).some(({ field, guessed }) => !guessed && names.includes(field));
  return marksDone && !names.some((name) => FAILURE.test(wordsOf(name)))
    ? `"${label}" has run by then, and writes what the router asks about before it goes there`
    : undefined;
}

/** The names in the nearest test that some code hangs on, and in the variables that this reads. */
function namesTested({ ev }: Scene, at: ts.Node | undefined): string[] {
  const choice = ts.findAncestor(
    at,
    (node) =>
      ts.isIfStatement(node) ||
      ts.isConditionalExpression(node) ||
      ts.isSwitchStatement(node) ||
      ts.isFunctionLike(node),
  );
  if (!choice || ts.isFunctionLike(choice)) return [];
  const test = ts.isConditionalExpression(choice) ? choice.condition : (choice as ts.IfStatement).expression;
  const namesIn = (code: ts.Node): ts.Node[] => (ts.isIdentifier(code) ? [code] : descendants(code, ts.isIdentifier));
  return namesIn(test)
    .flatMap((name) => {
      const declaration = symbolOf(ev, name)?.valueDeclaration;
      const value = declaration && ts.isVariableDeclaration(declaration) ? declaration.initializer : undefined;
      return value ? namesIn(value) : name;
    })
    .map((name) => name.getText());
}
