// A channel as a field. A reducer becomes a built-in kind only where its text shows that it is exactly that.
import { descendants, isAccess, syntaxPart, ts, unwrap } from "../../typescript/index.js";
import type { Channel, Argument } from "../read/model.js";
import type { Copier, CopyScope } from "./copier.js";
import type { Snippet } from "./model.js";
import { resultOf, sidesOf } from "./names.js";
import { functionCode } from "./run.js";
import { channelsAt } from "./state.js";
import { zodType } from "./zod.js";

/** What the usual reducers return, where `A` is the current value and `B` the write. */
const USUAL: [kind: string, result: RegExp][] = [
  ["value", /^B$/],
  ["sum", /^(A\+B|B\+A)$/],
  ["append", /^(A\.concat\(B\)|\[\.\.\.A,\.\.\.B\])$/],
  ["merge", /^\{\.\.\.A,\.\.\.B\}$/],
];

/** The expression that makes a channel, and the code for the parameters of any function that it is in. */
interface Origin {
  made: ts.Expression | undefined;
  given: CopyScope["given"];
}

function originOf(c: Copier, channel: Channel): Origin {
  const { parent } = channel.syntax;
  const isKey = ts.isObjectLiteralElement(parent) && parent.name === channel.syntax;
  const start = !isKey ? undefined : ts.isPropertyAssignment(parent) ? parent.initializer : channel.syntax;
  return start ? traced(c, start as ts.Expression, undefined) : { made: undefined, given: undefined };
}

function traced(c: Copier, made: ts.Expression, given: CopyScope["given"], depth = 0): Origin {
  if (depth > 8 || ts.isExpressionWithTypeArguments(made)) return { made, given };
  const bare = unwrap(made);
  const [variable] = c.survey.lookUp(bare).declarations;
  if (variable && ts.isVariableDeclaration(variable) && variable.initializer && c.survey.mentionsLibrary(variable))
    return traced(c, variable.initializer, given, depth + 1);
  if (isAccess(bare)) {
    const key = ts.isPropertyAccessExpression(bare) ? bare.name.text : bare.argumentExpression.getText().slice(1, -1);
    const schema = sidesOf(bare.expression)?.[0];
    const other = schema && channelsAt(c, schema)?.channels.find(({ name }) => name === key);
    if (other) return originOf(c, other);
  }
  const fn = ts.isCallExpression(bare) ? c.survey.functionOf(bare.expression) : undefined;
  const result = fn && resultOf(fn);
  if (!result || !ts.isCallExpression(bare)) return { made: bare, given };
  const inner = (declaration: ts.Node): Snippet | undefined => {
    const typeAt = fn.typeParameters?.findIndex((one) => one === declaration) ?? -1;
    const type = bare.typeArguments?.[typeAt];
    if (typeAt >= 0) return type ? c.apart(type, given) : plainType(c, bare.arguments[0]);
    const at = fn.parameters.findIndex((one) => one === declaration);
    if (at < 0) return undefined;
    const argument = bare.arguments[at] ?? fn.parameters[at]!.initializer;
    return argument ? `(${c.apart(argument, given)})` : "undefined";
  };
  return traced(c, result, inner, depth + 1);
}

function plainType({ survey: { checker } }: Copier, value: ts.Expression | undefined): Snippet {
  const text = value && checker.typeToString(checker.getBaseTypeOfLiteralType(checker.getTypeAtLocation(value)));
  return /^(string|number|boolean)(\[\])*$/.test(text ?? "") ? text! : "any";
}

function functionIn(given: Channel["reducer"]): ts.FunctionLikeDeclaration | undefined {
  const value = typeof given === "object" ? given.value : undefined;
  return value?.kind === "function" && ts.isFunctionLike(value.node) ? value.node : undefined;
}

export function typesOf(
  c: Copier,
  channel: Channel,
  whole?: ts.TypeNode,
): { holds: Snippet; write: Snippet | undefined } {
  const { made, given } = originOf(c, channel);
  const isAnnotation = made && c.survey.lookUp(syntaxPart(made, "expression") ?? made).library === "Annotation";
  const [holds, write] = isAnnotation ? ((made as ts.CallExpression).typeArguments ?? []) : [];
  const fn = functionIn(channel.reducer);
  const [current, update] = fn?.typeParameters ? [] : (fn?.parameters ?? []).map(({ type }) => type);
  const code = (type: ts.TypeNode | undefined): Snippet | undefined => type && c.apart(type, given);
  if (holds) return { holds: code(holds)!, write: code(write) };
  const zod = made && !isAnnotation ? c.within({ ...c.scope, given }, () => zodType(c, made)) : undefined;
  if (zod) return { holds: zod.holds, write: zod.write ?? code(update) };
  const member = whole && `(${code(whole)})[${JSON.stringify(channel.name)}]`;
  const initial = functionIn(channel.initial);
  return {
    holds: member ?? code(current) ?? plainType(c, initial && resultOf(initial)),
    write: member ? undefined : code(update),
  };
}

function usualKind(fn: ts.FunctionLikeDeclaration | undefined): string | undefined {
  const result = fn && resultOf(fn);
  if (!result || /\b[AB]\b/.test(fn.parameters.length > 1 ? result.getText() : "A")) return undefined;
  const [current, write] = fn.parameters.map(({ name }) => name.getText());
  const text = unwrap(result)
    .getText()
    .replace(/[\w$]+/g, (word) => (word === current ? "A" : word === write ? "B" : word))
    .replace(/\s+|,\s*(?=[\]})]$)/g, "")
    .replace(/\(A(\?\?|\|\|)(0|\[\]|\{\})\)/g, "A");
  return USUAL.find(([, pattern]) => pattern.test(text))?.[0];
}

function expressionCode(c: Copier, { value, syntax }: Argument, given: CopyScope["given"]): Snippet {
  const fn = value.kind === "function" ? value.node : undefined;
  if (!fn || !ts.isMethodDeclaration(fn) || fn.name !== syntax) return c.apart(syntax, given);
  return c.within({ ...c.scope, roots: [fn], given }, () => `function ${functionCode(c, fn, fn.parameters.pos - 1)}`);
}

function initialCode(c: Copier, { name, initial }: Channel, given: CopyScope["given"]): Snippet | undefined {
  if (!initial) return undefined;
  const fn = functionIn(initial);
  const isInline = fn && (fn === initial.syntax || fn.name === initial.syntax);
  // zod's `default` takes a value too, and the option of that name only a function.
  const isFactory = fn !== undefined || ts.isObjectLiteralElement(initial.syntax.parent);
  const result = isInline ? resultOf(fn) : isFactory ? undefined : initial.syntax;
  const isCall = (node: ts.Node): boolean =>
    ts.isCallExpression(node) ||
    (ts.isNewExpression(node) && !/^(Map|Set|\w+Message)$/.test(node.expression.getText()));
  if (fn ? descendants(fn, isCall).length > 0 : isFactory)
    c.differs(
      initial.syntax,
      `the default of ${JSON.stringify(name)} is computed once, when the spec is loaded, and not for each run`,
    );
  if (!result) return `(${expressionCode(c, initial, given)})()`;
  return c.apart(ts.isParenthesizedExpression(result) ? result.expression : result, given);
}

export function fieldCode(c: Copier, channel: Channel, whole?: ts.TypeNode): Snippet {
  const { name, reducer, syntax } = channel;
  const shown = JSON.stringify(name);
  const { optional, unchecked, reduced } = c.forms;
  const { given } = originOf(c, channel);
  const initial = initialCode(c, channel, given);
  const isEmpty = initial === undefined || /^\[\]( as .*)?$/s.test(initial);
  if (reducer === "messages") {
    if (!isEmpty) c.refuse(syntax, `messages() starts empty; put the default of ${shown} in the input`);
    return `${c.adapter("messages")}()`;
  }
  if (reducer === "unread")
    c.refuse(syntax, `the channel ${shown} is of a kind that cannot be translated; choose its field`);
  const { holds, write } = typesOf(c, channel, whole);
  const kind = typeof reducer !== "object" ? "value" : reduced.has(name) ? undefined : usualKind(functionIn(reducer));
  if (kind === "value") {
    const isLoose = (optional.has(name) || initial === "undefined") && !/^(any|unknown)$|\| undefined$/.test(holds);
    const start = initial ?? (unchecked.has(name) ? "undefined!" : "");
    return `${c.own("value")}<${isLoose ? `(${holds}) | undefined` : holds}>(${start})`;
  }
  const isSame = write === undefined || write === holds;
  const isBuiltIn =
    kind === "sum" ? holds === "number" && isSame : kind === "append" ? isEmpty && isSame : kind === "merge";
  if (isBuiltIn && initial === undefined)
    c.differs(syntax, `${shown} starts ${kind === "sum" ? "at 0" : "empty"}, where LangGraph leaves it unset`);
  if (isBuiltIn && kind === "sum") return `${c.own("sum")}(${initial === "0" ? "" : (initial ?? "")})`;
  if (isBuiltIn && kind === "append") return `${c.own("append")}<${itemOf(holds)}>()`;
  if (isBuiltIn) return `${c.own("merge")}<${holds}>(${initial ?? `{} as ${holds}`})`;
  const types = `<${holds}${isSame ? "" : `, ${write}`}>`;
  const fn = expressionCode(c, reducer as Argument, given);
  return initial === undefined ? `${startsUnset(c)}${types}(${fn})` : `${c.own("reducer")}${types}(${fn}, ${initial})`;
}

function itemOf(list: Snippet): Snippet {
  if (list === "any") return list;
  const item = /^([^|&=]*|\([^()]*\)|\{[^{}]*\})\[\]$/.exec(list) ?? /^Array<([^<>]*)>$/.exec(list);
  return item?.[1] ?? `NonNullable<${list}>[number]`;
}

function startsUnset(c: Copier): Snippet {
  return c.invent("unset", "reducerWithNoDefault", {}, (name) =>
    [
      `function ${name}<T, U = T>(fn: (current: T, write: U) => T) {`,
      "// The field starts unset, and its first write becomes its value.",
      `return ${c.own("reducer")}<T, U>((current, write) => (current === undefined ? (write as unknown as T) : fn(current, write)), undefined!);`,
      "}",
    ].join("\n"),
  );
}
