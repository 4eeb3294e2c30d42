// The types that name a state or the config.
import { START } from "../../graph/graph.js";
import { descendants, ts } from "../../typescript/index.js";
import { runType } from "./context.js";
import type { Copier } from "./copier.js";
import type { Snippet } from "./model.js";
import { sidesOf } from "./names.js";
import { isContextSchema, isState, stateOf } from "./state.js";
import { CONFIG_TYPES } from "./survey.js";

/** The graphc type for each way to ask a schema for one. */
const DERIVED = new Map([
  ["State", "StateOf"],
  ["StateType", "StateOf"],
  ["ExtractStateType", "StateOf"],
  ["InferStateSchemaValue", "StateOf"],
  ["infer", "StateOf"],
  ["output", "StateOf"],
  ["Update", "UpdateOf"],
  ["UpdateType", "UpdateOf"],
  ["ExtractUpdateType", "UpdateOf"],
  ["InferStateSchemaUpdate", "UpdateOf"],
]);

/** The name in `typeof name`, `typeof name.spec` and the like, if it is a state. */
function stateIn(c: Copier, name: ts.Node | undefined): ts.Node | undefined {
  if (!name) return undefined;
  if (ts.isParenthesizedTypeNode(name)) return stateIn(c, name.type);
  if (ts.isTypeQueryNode(name)) return stateIn(c, name.exprName);
  const { library, declarations } = c.survey.lookUp(name);
  if (/^Messages(Annotation|ZodState)$/.test(library ?? "") || declarations.some((one) => isState(c, one))) return name;
  return /^(spec|fields)$/.test(sidesOf(name)?.[1].text ?? "") ? stateIn(c, sidesOf(name)![0]) : undefined;
}

function derived(c: Copier, schema: ts.Node | undefined, how: string): Snippet | undefined {
  const state = DERIVED.has(how) ? stateIn(c, schema) : undefined;
  if (!state) return undefined;
  if (c.survey.lookUp(state).declarations.some((one) => isContextSchema(c, one))) return c.code(state);
  return `${c.own(DERIVED.get(how)!, state)}<typeof ${c.code(state)}>`;
}

/** The type of an update in the graph that some code belongs to. */
export function updateType(c: Copier, site: ts.Node): Snippet {
  const { callbacks, builders } = c.survey;
  const fn = ts.findAncestor(site, (at) => callbacks.has(at));
  const graph = fn ? callbacks.get(fn) : builders.length === 1 ? builders[0] : undefined;
  return graph ? `${c.own("UpdateOf", site)}<typeof ${stateOf(c, graph, site)}>` : "any";
}

export function typeCode(c: Copier, node: ts.TypeNode): Snippet | undefined {
  if (ts.isTypeQueryNode(node)) {
    if (c.survey.lookUp(node.exprName).library === "START") return JSON.stringify(START);
    const [schema, key] = sidesOf(node.exprName) ?? [];
    return key && derived(c, schema, key.text);
  }
  if (ts.isIndexedAccessTypeNode(node)) return derived(c, node.objectType, node.indexType.getText().slice(1, -1));
  if (!ts.isTypeReferenceNode(node)) return undefined;
  const { library = "", via } = c.survey.lookUp(node.typeName);
  if (CONFIG_TYPES.test(library)) return runType(c, node);
  // The type of a wrapper's argument must follow the function that it is given.
  if (via?.imported === "RunnableConfig" && ts.isFunctionTypeNode(node.parent.parent)) return runType(c, node);
  if (/^(BaseStore|InMemoryStore)$/.test(library)) return c.own("Store", node);
  if (library === "NodeError") return "{ node: string; error: Error }";
  if (library === "Send") return c.own("Send", node) + "<any, any>";
  if (library === "Command") return `${c.own("Goto", node)}<any, ${updateType(c, node)}>`;
  if (library === "Messages") {
    const message = c.own("BaseMessageLike", node, "@langchain/core/messages");
    return `(${message} | ${message}[])`;
  }
  return derived(c, node.typeArguments?.[0], library || (sidesOf(node.typeName)?.[1].text ?? ""));
}

/** `const f: GraphNode<typeof State> = …` is typed by the state's own `node`, and a router by its `router`. */
export function typedCallback(c: Copier, { name, type, initializer }: ts.VariableDeclaration): Snippet | undefined {
  if (!type || !initializer) return undefined;
  const kind = ts.isTypeReferenceNode(type)
    ? c.survey.lookUp(type.typeName).library
    : ts.isTypeQueryNode(type) && stateIn(c, sidesOf(type.exprName)?.[0]) && sidesOf(type.exprName)![1].text;
  if (!/^(GraphNode|Node|ConditionalEdgeRouter)$/.test(kind || "")) return undefined;
  const state = descendants(type, ts.isIdentifier).find((one) => stateIn(c, one));
  const graph = c.survey.callbacks.get(c.survey.functionOf(initializer) ?? initializer);
  const owner = graph ? stateOf(c, graph, name) : state && c.code(state);
  return (
    owner &&
    `${c.code(name)} = ${owner}.${kind === "ConditionalEdgeRouter" ? "router" : "node"}(${c.code(initializer)})`
  );
}
