// Whether what is sent fits the `each` node that gets it.
import { finding } from "../../diagnostics/messages.js";
import {
  isBinding,
  isGeneric,
  isType,
  spanOf,
  ts,
  unwrap,
  type Binding,
  type Checker,
  type Type,
} from "../../typescript/index.js";
import type { Reader } from "./reader.js";

export interface Payload {
  node: string;
  type: Type;
  site: ts.Node;
}

export function checkPayloads(
  reader: Reader,
  payloads: readonly Payload[],
  taken: ReadonlyMap<string, Type | undefined>,
): void {
  const { checker } = reader.ev;
  for (const { node, type, site } of payloads) {
    const expected = taken.get(node);
    if (!expected || isGeneric(checker, expected) || fits(checker, site, type, expected)) continue;
    const found = checker.typeToString(checker.getBaseTypeOfLiteralType(type));
    const types = { expected: checker.typeToString(expected), found };
    reader.report(finding("send-payload", spanOf(site), { kind: "type", node, ...types }));
  }
}

/**
 * Nothing tells TypeScript what a payload should be, so it widens `{ mode: "fast" }` to `{ mode: string }`. A literal is
 * therefore compared part by part, as if it had been written where the type was known.
 */
function fits(checker: Checker, site: ts.Node, type: Type, expected: Type): boolean {
  if (checker.isTypeAssignableTo(type, expected)) return true;
  const node = ts.isParenthesizedExpression(site) ? unwrap(site) : site;
  const partFits = (part: ts.Node, wanted: Type): boolean =>
    fits(checker, part, checker.getTypeAtLocation(part), wanted);
  if (ts.isConditionalExpression(node)) return partFits(node.whenTrue, expected) && partFits(node.whenFalse, expected);
  return checker.membersOf(expected).some((member) => {
    if (ts.isArrayLiteralExpression(node) && checker.isArrayLikeType(member)) {
      const slots = checker.isTupleType(member) ? checker.typeArgumentsOf(member) : undefined;
      if (slots && slots.length !== node.elements.length) return false;
      return node.elements.every((element, at) => partFits(element, slots?.[at] ?? member.getNumberIndexType()!));
    }
    if (!ts.isObjectLiteralExpression(node) || !isType(member, "object", "intersection")) return false;
    const given = new Map(type.getProperties().map((property) => [property.name, property]));
    const propertyFits = (property: Binding, wanted: Type): boolean => {
      const declaration = property.valueDeclaration;
      if (declaration?.parent === node && ts.isPropertyAssignment(declaration))
        return partFits(declaration.initializer, wanted);
      if (declaration?.parent === node && ts.isShorthandPropertyAssignment(declaration)) {
        const variable = checker.getShorthandAssignmentValueSymbol(declaration);
        if (variable && checker.isTypeAssignableTo(checker.getTypeOfSymbol(variable), wanted)) return true;
      }
      return checker.isTypeAssignableTo(checker.getTypeOfSymbol(property), wanted);
    };
    const wanted = member.getProperties();
    const index = member.getStringIndexType();
    if (index && ![...given.values()].every((property) => propertyFits(property, index))) return false;
    if (!index && given.size > 0 && !wanted.some(({ name }) => given.has(name))) return false;
    return wanted.every((property) => {
      const found = given.get(property.name);
      return found ? propertyFits(found, checker.getTypeOfSymbol(property)) : isBinding(property, "Optional");
    });
  });
}
