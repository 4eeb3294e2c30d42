// As much of a question as tells it from a node's others: its constants, the words of its templates, and its keys.
import { ANY_OBJECT } from "../../graph/accepts.js";
import type { ValueType } from "../../graph/changes.js";
import { isPrimitive, isType, isVague, templateOf, ts, unwrap, valueTypeOf } from "../../typescript/index.js";
import { typeOf } from "./by-type.js";
import type { Evaluator } from "./evaluator.js";
import { NEVER } from "./guards.js";
import type { Unknown, Value } from "./values.js";

/** An object may change later, so its parts are taken now. Types are looked up only when the result is called. */
export function outlineOf(ev: Evaluator, value: Value, isInner = false): () => ValueType {
  switch (value.kind) {
    case "choice": {
      const options = value.options.map(([, single]) => outlineOf(ev, single, isInner));
      return () => ({ anyOf: options.map((option) => option()) });
    }
    case "constant":
      return () => (value.soft ? "any" : { is: value.value });
    case "absent":
      return () => ({ is: undefined });
    case "unknown":
      return () => wordsOf(value.node) ?? kindsOf(ev, value);
    case "list":
      return () => ANY_OBJECT;
    case "object": {
      if (isInner || value.soft || value.unstable || value.open !== NEVER) return () => ANY_OBJECT;
      const parts = [...value.properties].map(
        ([name, part]) => [name, part.getter || part.volatile ? undefined : outlineOf(ev, part.value, true)] as const,
      );
      return () => ({ properties: parts.map(([name, part]) => [name, part?.() ?? "any"]) });
    }
    default:
      return () => "any";
  }
}

function kindsOf(ev: Evaluator, value: Unknown): ValueType {
  const type = typeOf(ev, value, "first");
  if (!type || isVague(type)) return "any";
  return {
    anyOf: ev.checker.membersOf(type).map((member) => {
      if (isPrimitive(member)) return valueTypeOf(ev.sources, member);
      return isType(member, "object") && member.getProperties().length > 0 ? ANY_OBJECT : "any";
    }),
  };
}

/** Nothing unless it is a template, or a sum with some text in it. */
function wordsOf(node: ts.Node): ValueType | undefined {
  const texts = [""];
  const add = (part: ts.Node): void => {
    if (ts.isStringLiteralLikeNode(part) || ts.isTemplateLiteralToken(part)) texts.push(texts.pop()! + part.text);
    else if (ts.isTemplateExpression(part))
      [part.head, ...part.templateSpans.flatMap((span) => [span, span.literal])].forEach(add);
    else if (ts.isBinaryExpression(part) && part.operatorToken.kind === ts.SyntaxKind.PlusToken)
      [part.left, part.right].map(unwrap).forEach(add);
    else if (texts.length === 1 || texts.at(-1) !== "") texts.push("");
  };
  if (ts.isTemplateExpression(node) || ts.isBinaryExpression(node)) add(node);
  const holes = texts.slice(1).map(() => "string" as const);
  return texts.some(Boolean) && holes.length > 0 ? templateOf(texts, holes) : undefined;
}
