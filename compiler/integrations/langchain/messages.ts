// What can be told of LangChain's messages by their types and by how they are made.
import { isType, ts, unwrap, type Binding, type Type } from "../../typescript/index.js";
import type { Evaluator, Unknown } from "../../read/evaluate/index.js";
import { makesId } from "../../read/spec/histories.js";

/** Whether a class is one of LangChain's own messages, or its `Document`. */
export function isMessageClass({ name, declarations }: Binding): boolean {
  const file = declarations?.[0]?.getSourceFile().fileName ?? "";
  return /Message(Chunk)?$|^Document$/.test(name) && file.includes("/@langchain/core/");
}

function isLangChain(declaration: ts.Node | undefined): boolean {
  return declaration?.getSourceFile().fileName.includes("/@langchain/") ?? false;
}

export function isPlainMessage({ symbol }: Type): boolean {
  return !!symbol && isMessageClass(symbol) && /^(AI|Human|System|Tool|Chat)Message/.test(symbol.name);
}

export function trimsMessages({ name, valueDeclaration }: Binding): boolean {
  return /^(trim|filter)Messages$/.test(name) && isLangChain(valueDeclaration);
}

export function isNewMessage({ checker, now }: Evaluator, { node, madeIn }: Unknown): boolean {
  if (ts.isCallExpression(node)) {
    const { expression } = node;
    const method =
      ts.isPropertyAccessExpression(expression) && expression.name.text === "invoke"
        ? checker.getSymbolAtLocation(expression)
        : undefined;
    const reply = checker.getAwaitedType(checker.getTypeAtLocation(node));
    return isLangChain(method?.declarations?.[0]) && reply?.symbol?.name.startsWith("AIMessage") === true;
  }
  const given = ts.isNewExpression(node) && node.arguments?.[0] && unwrap(node.arguments[0]);
  if (!given) return false;
  if (!ts.isObjectLiteralExpression(given)) {
    const isContent = (member: Type): boolean => isType(member, "stringLike") || checker.isArrayType(member);
    return checker.membersOf(checker.getTypeAtLocation(given)).every(isContent);
  }
  return given.properties.every((property: ts.ObjectLiteralElement) => {
    if (!property.name || !ts.isIdentifier(property.name)) return false;
    return (
      property.name.text !== "id" ||
      (madeIn === now.phase && ts.isPropertyAssignment(property) && makesId(property.initializer))
    );
  });
}
