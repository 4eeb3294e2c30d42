// Finds the stateTools in a list of tools.
import {
  isAccess,
  isAssignment,
  isBinding,
  ownerOf,
  propertyType,
  rootOfPattern,
  symbolOf,
  ts,
  usesOf,
  type Type,
} from "../../typescript/index.js";
import { declarationOf, evaluate, itemsOfSingle, typeOf } from "../../read/evaluate/index.js";
import type { CallCount, Evaluator, ModelLibrary, Single, Value } from "../../read/evaluate/index.js";

/** Where a stateTool keeps its function. */
export const RUN = "~run";

/** Where it keeps its name and its schema. */
export const DEFINITION = "~definition";

/** What can be told of one tool, or of any number that are out of sight. */
export interface ToolFacts {
  name: string | undefined;
  /** What a model gives it. */
  args: Type | undefined;
  /** Where it says itself that it may need an approval. */
  asksAt?: ts.Node | undefined;
}

/** What differs between the agents of two libraries. */
export interface AgentKind {
  library: ModelLibrary;
  isTool(ev: Evaluator, type: Type | undefined): boolean;
  /** Some tools as a list, from the form that the library takes them in. */
  listOf(ev: Evaluator, tools: Value, site: ts.Node): Value;
  /** Whether the result of some tool in a list may end an agent's run. */
  mayReturnDirect(ev: Evaluator, tools: Value): boolean;
  factsOf(ev: Evaluator, tools: Value): ToolFacts[];
  /** Records what the calls of a tool that is no stateTool may do. */
  followTool(ev: Evaluator, tool: Single, made: ts.Node): void;
  /** Hears which of some tools a tool node may ask about. */
  noteGuarded?(ev: Evaluator, tools: Value, names: readonly string[]): void;
  /** One request of an agent to its model. */
  costOfRequest(ev: Evaluator, model: Value, site: ts.Node): CallCount;
}

const ADDS = /^(push|unshift|splice|set|add)$/;

/**
 * The function and the definition of each stateTool in a list. One that has no body to follow is known by its type. Where the list has
 * been through something that hides its items, such as a `Map` or a `push`, it may hold any that is put in there.
 */
export function stateTools(ev: Evaluator, kind: AgentKind, list: Value): { functions: Value[]; definitions: Value[] } {
  const found = new Set<Value>();
  const definitions = new Set<Value>();
  const hidden: ts.Node[] = [];
  const look = (single: Single): void => {
    if (single.kind === "object" && single.properties.has(RUN)) found.add(single.properties.get(RUN)!.value);
    if (single.kind === "object" && single.properties.has(DEFINITION))
      definitions.add(single.properties.get(DEFINITION)!.value);
    if (single.kind === "list") {
      for (const { value } of single.items) ev.singles(value).forEach(look);
      if (single.unstable) hidden.push(declarationOf(single.node));
    }
    if (single.kind !== "unknown") return;
    const type = typeOf(ev, single)?.getNonNullableType();
    if (type && ev.checker.isArrayLikeType(type))
      return itemsOfSingle(ev, single, single.node).forEach(({ value }) => look(value as Single));
    for (const member of type?.isUnion() ? type.types : [type]) {
      const fn = propertyType(ev.checker, member, RUN)?.getNonNullableType();
      if (fn) found.add(ev.ofType(single.node, () => fn));
      else if (!isBinding(member?.symbol, "Class")) hidden.push(single.node);
    }
  };
  ev.singles(list).forEach(look);

  const seen = new Set<ts.Node>();
  const trace = (node: ts.Node): void => {
    if (seen.has(node) || ts.isTypeNode(node)) return;
    seen.add(node);
    if (ts.isCallExpression(node) && ts.isIdentifier(node.expression)) {
      const made = ev.singles(ev.activate(undefined, () => evaluate(ev, node, undefined)));
      const isTool = (single: Single): boolean =>
        single.kind === "object"
          ? single.properties.has(RUN)
          : single.kind === "unknown" && kind.isTool(ev, typeOf(ev, single));
      if (made.every((single) => isTool(single) || single.kind === "list")) return made.forEach(look);
    }
    if (ts.isIdentifier(node)) sourcesOf(ev, node).forEach(trace);
    else node.forEachChild(trace);
  };
  for (const node of hidden) trace(node);
  return { functions: [...found], definitions: [...definitions] };
}

/** The code that says what a name may hold: its declaration, and whatever is assigned, added or passed to it. */
function sourcesOf(ev: Evaluator, name: ts.Identifier): readonly ts.Node[] {
  const declaration = symbolOf(ev, name)?.valueDeclaration;
  if (!declaration || !ev.sources.files.includes(declaration.getSourceFile())) return [];
  // The methods of a class are reached by their own names.
  if (ts.isClassLikeDeclaration(declaration)) return [];
  if (ts.isSourceFile(declaration))
    return ts.isPropertyAccessExpression(name.parent) && name.parent.expression === name ? [] : [declaration];
  const root = ts.isBindingElement(declaration) ? rootOfPattern(declaration) : declaration;
  if (ts.isParameterDeclaration(root)) {
    const parent = ownerOf(root);
    const owner = ts.isConstructorDeclaration(parent) || !parent.name ? parent.parent : parent;
    const place = parent.parameters.indexOf(root);
    const passed = usesOf(ev.sources, owner).flatMap(({ parent: call }) =>
      ts.isCallExpression(call) || ts.isNewExpression(call)
        ? (call.arguments?.slice(place, root.dotDotDotToken ? undefined : place + 1) ?? [])
        : [],
    );
    return [root, ...passed];
  }
  const loop = root.parent.parent as ts.Node | undefined;
  const given = usesOf(ev.sources, declaration).flatMap((use): readonly ts.Node[] => {
    const { parent: outer } = use;
    const target = isAccess(outer) && outer.expression === use ? outer : use;
    const { parent } = target;
    if (isAssignment(parent)) return parent.left === target ? [parent.right] : [];
    const adds = ts.isCallExpression(parent) && ts.isPropertyAccessExpression(target) && ADDS.test(target.name.text);
    return adds ? parent.arguments : [];
  });
  return [root, ...(loop && ts.isForOfStatement(loop) ? [loop.expression] : []), ...given];
}

/** The tools of a list that are no stateTools. Where its items are hidden, the list itself stands for them. */
export function otherTools(ev: Evaluator, list: Value): Single[] {
  return ev.singles(list).flatMap((single) => {
    if (single.kind === "object" && single.properties.has(RUN)) return [];
    if (single.kind !== "list") return single;
    const hidden = single.unstable
      ? [ev.unknown(single.node, { perUse: ev.modelCalls.ofCode(declarationOf(single.node)) })]
      : [];
    return [...single.items.flatMap(({ value }) => otherTools(ev, value)), ...hidden];
  });
}
