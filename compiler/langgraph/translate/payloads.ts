// LangGraph does not hold a `Send` to the type of its target, which often names the whole state and is sent a part of it.
import { descendants, sourceKey, ts } from "../../typescript/index.js";
import type { Copier } from "./copier.js";
import type { Snippet } from "./model.js";
import type { Fn } from "./survey.js";

/** The parameter of a function that is sent less than its type says, with only the keys that it reads. */
export function narrowedParameter(c: Copier, fn: Fn): Snippet | undefined {
  const { name, type, initializer, questionToken, dotDotDotToken } = fn.parameters[0]!;
  if (!type || (initializer ?? questionToken ?? dotDotDotToken)) return undefined;
  if (!c.survey.receiversOf(fn).some((node) => c.forms.narrowed.has(node))) return undefined;
  const keys = ts.isIdentifier(name) ? keysReadFrom(c, fn, name) : keysIn(name);
  if (!keys.every((key) => key !== undefined)) return undefined;
  const union = [...new Set(keys)].map((key) => JSON.stringify(key)).join(" | ");
  return `${c.code(name)}: ${union ? `Pick<${c.code(type)}, ${union}>` : "unknown"}`;
}

/** With `undefined` for a use that may read any key. */
function keysReadFrom({ survey }: Copier, fn: Fn, parameter: ts.Identifier): (string | undefined)[] {
  return descendants(fn, (node) => ts.isIdentifier(node) && node.text === parameter.text)
    .filter((use) => use !== parameter && survey.lookUp(use).declarations[0] === parameter.parent)
    .flatMap(({ parent }) => {
      if (ts.isVariableDeclaration(parent)) return keysIn(parent.name);
      return [ts.isPropertyAccessExpression(parent) ? parent.name.text : undefined];
    });
}

function keysIn(pattern: ts.Node): (string | undefined)[] {
  if (!ts.isObjectBindingPattern(pattern)) return [undefined];
  return pattern.elements.map((one) =>
    one.dotDotDotToken || (one.propertyName && !ts.isIdentifier(one.propertyName)) ? undefined : sourceKey(one),
  );
}
