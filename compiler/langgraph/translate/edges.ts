// All that leaves one node, as the one edge that graphc gives it.
import { END, START } from "../../graph/graph.js";
import { isType, ts, type Type } from "../../typescript/index.js";
import { callsOf, type Builder, type RecordedCall, type RouterCall } from "../read/model.js";
import type { Copier } from "./copier.js";
import { keyText, type Snippet, type DraftEdge } from "./model.js";
import { commentsAt, commentsOf } from "./names.js";
import { takesRun } from "./run.js";
import { functionOf, callbackCode } from "./callbacks.js";

/** The comments on one call of a chain, or on the statement that it starts. */
export function commentsOn(site: ts.Node): string {
  if (!ts.isCallExpression(site) || !ts.isPropertyAccessExpression(site.expression)) return "";
  const file = site.getSourceFile();
  const before = site.expression.expression;
  const statement = ts.findAncestor(site, ts.isStatement);
  const isFirst = statement && ts.isExpressionStatement(statement) && !ts.isCallExpression(before);
  const after = commentsOf(site).slice(commentsAt(file, site.pos).length);
  return (isFirst ? commentsAt(file, statement.pos) : "") + commentsAt(file, before.end) + after;
}

function targetCode(c: Copier, name: string): Snippet {
  return name === END ? c.own("END") : JSON.stringify(name);
}

export function edgeFrom(c: Copier, builder: Builder, from: string): DraftEdge | undefined {
  const fixed = callsOf(builder, "edge").filter((call) => call.from.some(({ text }) => text === from));
  const routers = callsOf(builder, "router").filter((call) => call.from.text === from);
  if (fixed.length + routers.length === 0) return undefined;
  const isOwn = (call: RecordedCall): boolean => call.kind !== "edge" || call.from[0]!.text === from;
  const isNodes = ({ site }: RecordedCall): boolean => callsOf(builder, "node").some((node) => node.site === site);
  const comments = [...fixed, ...routers]
    .filter((call) => isOwn(call) && !isNodes(call))
    .map(({ site }) => commentsOn(site))
    .join("");
  const all = [...new Set(fixed.map(({ to }) => to.text))];
  const targets = all.length + routers.length > 1 ? all.filter((name) => name !== END) : all;
  if (routers.length === 0) {
    const codes = targets.map((name) => targetCode(c, name));
    return { comments, code: codes.length > 1 ? `[${codes.join(", ")}]` : codes[0]! };
  }

  const rows = new Map(targets.map((name) => [name, name]));
  const tables = routers.map((router) => tableOf(c, builder, router, routers.length + targets.length > 1));
  for (const [label, to] of tables.flatMap((table) => table ?? [])) {
    if ((rows.get(label) ?? to) !== to)
      c.refuse(
        routers[0]!.router.syntax,
        `the label ${JSON.stringify(label)} leads to two nodes, and a node has one table`,
      );
    rows.set(label, to);
  }
  const codes = routers.map(({ router, from: name }) => callbackCode(c, router, name));
  const route = codes.length + targets.length === 1 ? codes[0]! : together(c, targets, routers, codes);
  if (rows.size === 0) return { comments, code: route };
  const table = [...rows].map(
    ([label, to]) => `${label === END ? `[${c.own("END")}]` : keyText(label)}: ${targetCode(c, to)}`,
  );
  return { comments, code: `{ route: ${route}, to: { ${table.join(", ")} } }` };
}

/** In LangGraph every edge and router of a node fires. */
function together(c: Copier, targets: string[], routers: RouterCall[], codes: Snippet[]): Snippet {
  const calls = routers.map(({ router }, at) => {
    const fn = functionOf(c, router);
    const result = resultType(c, router.syntax);
    const call = `await (${codes[at]})(${takesRun(c, fn) ? "s, run" : fn?.parameters.length === 0 ? "" : "s"})`;
    const lists = result.filter((type) => c.survey.checker.isArrayLikeType(type)).length;
    return lists === 0 ? call : lists === result.length ? `...(${call})` : `...[${call}].flat()`;
  });
  const list = [...targets.map((name) => JSON.stringify(name)), ...calls].join(", ");
  return `async (${calls.some((call) => call.includes("(s, run)")) ? "s, run" : "s"}) => [${list}]`;
}

function resultType({ survey: { checker } }: Copier, router: ts.Node): Type[] {
  const returned = checker.getTypeAtLocation(router).getCallSignatures()[0]?.getReturnType();
  const type = returned && (checker.getAwaitedType(returned) ?? returned);
  return !type ? [] : type.isUnion() ? type.types : [type];
}

/** The rows of a router's table. It needs none if it has no map and its type names its targets. */
function tableOf(
  c: Copier,
  builder: Builder,
  { from, router, paths }: RouterCall,
  isNeeded: boolean,
): [string, string][] | undefined {
  const { survey } = c;
  const isPlain = ([, to]: [string, string]): boolean => !survey.isSentTo(builder, to);
  if (paths) return paths.map(({ label, to }): [string, string] => [label, to.text]).filter(isPlain);
  const graph = survey.derive(builder)!.graph;
  const edge = from.text === START ? graph.start : graph.nodes.find(({ name }) => name === from.text)?.edge;
  const routes = edge?.choices.map(({ route }) => route) ?? [];
  const isOpen = routes.some(({ open }) => open);
  const isText = (type: Type | undefined): boolean => isType(type, "string");
  const isWide = !ts.isFunctionLike(router.syntax) || (router.syntax as ts.ArrowFunction).type !== undefined;
  const isTexts = (type: Type): boolean => isText(type.getNumberIndexType()) && survey.checker.isArrayLikeType(type);
  const isVague = isWide && resultType(c, router.syntax).some((type) => isText(type) || isTexts(type));
  if (!isOpen && !edge?.guessed && !isVague && !isNeeded) return undefined;
  if (isOpen)
    c.decide(
      router.syntax,
      "this router can return any string, so its table lists every node; remove those that it never picks",
    );
  if (isOpen || edge?.guessed)
    c.differs(router.syntax, "a name that is not in this router's table is an error, where LangGraph ends the branch");
  const names = isOpen
    ? [...graph.nodes.map(({ name }) => name), END]
    : routes.flatMap(({ targets }) => targets.map(({ node }) => node));
  return [...new Set(names)].map((name): [string, string] => [name, name]).filter(isPlain);
}
