// LangGraph hands a node the config as the caller gave it. The defaults of a config's schema are never applied.
import type { BodyOwner, Span } from "../../graph/graph.js";
import { descendants, sourceKey, spanOf, ts, unwrap } from "../../typescript/index.js";
import type { Library } from "./library.js";
import type { Builder } from "./model.js";
import { functionAround } from "./syntax.js";
import { isLogged, isTested } from "./uses.js";

/** A key that has a default in the config's schema, and a place where it is read with no fallback. */
export interface Setting {
  name: string;
  span: Span;
  reader: BodyOwner;
}

export function unguardedSettings({ schemas }: Library, { state, calls }: Builder): Setting[] {
  const channels = state.context && schemas.isWhole(state.context) ? schemas.channelsOf(state.context).channels : [];
  const names = new Set(channels.filter(({ initial }) => initial).map(({ name }) => name));
  if (names.size === 0) return [];
  const isUnguarded = (node: ts.Node): boolean => names.has(settingAt(node) ?? "") && !hasFallback(node);
  return calls.flatMap((call) => {
    if (call.kind !== "node" && call.kind !== "router") return [];
    const [{ value }, { text }] = call.kind === "node" ? [call.action, call.name] : [call.router, call.from];
    const reads = value.kind === "function" ? descendants(value.node, isUnguarded) : [];
    return reads.map((read) => ({
      name: settingAt(read)!,
      span: spanOf(read),
      reader: { kind: call.kind, node: text },
    }));
  });
}

/** The key in `config.configurable.key` or `const { key } = runtime.context`. */
function settingAt(node: ts.Node): string | undefined {
  const isConfig = (given: ts.Expression | undefined): boolean => {
    const owner = given && unwrap(given);
    if (owner && ts.isBinaryExpression(owner)) return owner.right.getText() === "{}" && isConfig(owner.left);
    return owner !== undefined && /^(?!state\b|this\b)\w+[?!]?\.(configurable|context)$/.test(owner.getText());
  };
  if (ts.isPropertyAccessExpression(node)) return isConfig(node.expression) ? node.name.text : undefined;
  if (!ts.isBindingElement(node) || !node.name || !ts.isVariableDeclaration(node.parent.parent)) return undefined;
  return isConfig(node.parent.parent.initializer) ? sourceKey(node) : undefined;
}

function hasFallback(read: ts.Node): boolean {
  if (ts.isBindingElement(read) ? read.initializer : isTested(read) || isLogged(read)) return true;
  const holder = ts.findAncestor(read.parent, (at) => !ts.isNonNullExpression(at) && !ts.isAsExpression(at))!;
  const name = ts.isBindingElement(read) ? read.name : ts.isVariableDeclaration(holder) ? holder.name : undefined;
  const isAsked = (at: ts.Node): boolean => ts.isIdentifier(at) && at.text === name!.getText() && isTested(at);
  return name !== undefined && descendants(functionAround(read)!, isAsked).length > 0;
}
