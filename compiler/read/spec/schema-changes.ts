// Whether the code of an `inputSchema` may hand a field on with another value of the same type.
import {
  calleeOf,
  descendants,
  isAccess,
  isAssignment,
  isType,
  literalsOf,
  propertyType,
  symbolOf,
  ts,
  typeOfSchema,
  type Type,
} from "../../typescript/index.js";
import type { Evaluator } from "../evaluate/index.js";

/** What changes a value, by package. A schema from any other may change every field. */
const CHANGES = new Map([
  [
    "zod",
    /^_?(transform|preprocess|overwrite|coerce|catch|codec|stringbool|success|trim|normalize|slugify|to[A-Z]\w*|url|httpUrl)$/,
  ],
  [
    "valibot",
    /^((raw)?[tT]ransform|fallback|trim(Start|End)?|normalize|to[A-Z]\w*|(map|filter|sort|reduce)Items|findItem|stringifyJson|parse[A-Z]\w*)(Async)?$/,
  ],
]);
/** The functions that these take only judge a value, or make a default, unless they assign to it. */
const JUDGES = /(^|\.)(refine|superRefine|check|checkAsync|custom|default|prefault)$/;

/** Nothing for the project's own code. */
function changesByPackage(declaration: ts.Node, name: string): boolean | undefined {
  const { isDeclarationFile, fileName } = declaration.getSourceFile();
  if (!isDeclarationFile) return undefined;
  return CHANGES.get(/.*\/node_modules\/([^/]+)\//.exec(fileName)?.[1] ?? "")?.test(name) ?? true;
}

export function codeMayChange(ev: Evaluator, schema: ts.Node, field: string): boolean {
  const { checker, sources } = ev;
  const seen = [new Set<ts.Node>(), new Set<ts.Node>()] as const;
  const isSchema = (node: ts.Node): boolean => checker.getTypeAtLocation(node).getProperty("~standard") !== undefined;
  const hasField = (node: ts.Node): boolean =>
    propertyType(checker, typeOfSchema(checker, checker.getTypeAtLocation(node), "output"), field) !== undefined;
  const isText = (type: Type): boolean =>
    checker
      .membersOf(type.getNumberIndexType() ?? type)
      .every((one) => isType(one, "stringLike", "numberLike", "booleanLike"));

  const visit = (node: ts.Node, isInField: boolean): boolean => {
    const visited = seen[isInField ? 1 : 0];
    if (visited.has(node) || ts.isTypeNode(node)) return false;
    visited.add(node);
    if (ts.isIdentifier(node)) return isChange(node, isInField);
    if (ts.isStringLiteral(node)) return node.text === "~standard";
    if (isAccess(node) && isText(checker.getTypeAtLocation(node))) return false;
    if (isAccess(node) && isChangeUnnamed(node)) return true;
    if (ts.isPropertyAccessExpression(node) && isOwnProperty(node.name) && isSchema(node))
      return isChange(node.name, isInField);
    if (ts.isCallExpression(node))
      return visit(node.expression, isInField) || node.arguments.some((one) => visitArgument(node, one, isInField));
    if (!ts.isPropertyAssignment(node) && !ts.isShorthandPropertyAssignment(node))
      return node.forEachChild((child) => visit(child, isInField)) ?? false;
    const key = ts.isComputedPropertyName(node.name) ? undefined : node.name.getText().replaceAll(/["']/g, "");
    const value = ts.isPropertyAssignment(node) ? node.initializer : node.name;
    const isOfOther = !isInField && key !== undefined && key !== field && isSchema(value) && !hasField(value);
    return key === "~standard" || (!isOfOther && visit(value, isInField || key === field));
  };
  const visitArgument = (call: ts.CallExpression, argument: ts.Node, isInField: boolean): boolean => {
    const type = checker.getTypeAtLocation(argument);
    if (isText(type)) return false;
    if (type.getCallSignatures().length === 0 || !JUDGES.test(call.expression.getText()))
      return visit(argument, isInField);
    return descendants(argument, isAssignment).some((one) => isAccess((one as ts.BinaryExpression).left));
  };
  /** A member that is reached by a key in brackets, or called on `any`. */
  const isChangeUnnamed = (access: ts.PropertyAccessExpression | ts.ElementAccessExpression): boolean => {
    const isCalled = calleeOf(access.parent) === access;
    if (isCalled && isType(checker.getTypeAtLocation(access), "any")) return true;
    if (!ts.isElementAccessExpression(access)) return false;
    const owner = checker.getTypeAtLocation(access.expression);
    const keys = literalsOf(checker, checker.getTypeAtLocation(access.argumentExpression)) ?? [];
    return keys.some((key) => {
      const member = owner.getNonNullableType().getProperty(String(key));
      const declaration = member?.valueDeclaration ?? member?.declarations?.[0];
      return !!declaration && !sources.isLibrary(declaration) && (changesByPackage(declaration, String(key)) ?? false);
    });
  };
  const isOwnProperty = (name: ts.Node): boolean => {
    const declaration = symbolOf(sources, name)?.declarations?.[0];
    return declaration !== undefined && ts.isPropertyAssignment(declaration);
  };
  const isChange = (name: ts.Node, isInField: boolean): boolean => {
    const symbol = symbolOf(sources, name);
    const declaration = symbol?.valueDeclaration ?? symbol?.declarations?.[0];
    if (!symbol || !declaration || sources.isLibrary(declaration)) return false;
    const byPackage = changesByPackage(declaration, symbol.name);
    if (byPackage !== undefined) return byPackage;
    if (ts.isPropertyAssignment(declaration)) return visit(declaration.initializer, isInField);
    // The arguments of a helper are read where it is called. Those of a function that makes the graph are not.
    const parameter = ts.findAncestor(declaration, (at) => !ts.isBindingElement(at) && !ts.isObjectBindingPattern(at))!;
    if (ts.isParameterDeclaration(parameter) || ts.isTypeElement(declaration))
      return !seen.some((nodes) => nodes.has(parameter.parent)) && isSchema(name);
    const code = symbol.declarations!.flatMap((one) => ev.modelCalls.reach.sourcesOf(one));
    return code.some((source) => visit(source, isInField));
  };
  return visit(ts.isShorthandPropertyAssignment(schema) ? schema.name : schema, false);
}
