// The context: the config's `configurable` and `context`, and whatever the code that builds the graph is handed.
import { sourceKey, ts } from "../../typescript/index.js";
import type { Copier } from "./copier.js";
import { keyText, type Snippet } from "./model.js";
import { isInType, rootOf } from "./names.js";
import { runAt } from "./run.js";
import { schemaType } from "./state.js";

export function hasContext({ requirements }: Copier): boolean {
  return requirements.context.size > 0;
}

export function contextType(c: Copier, site?: ts.Node): Snippet {
  const about = { topic: "context", isType: true };
  return c.invent("context", "Context", about, (name) => `type ${name} = ${contents(c)};`, site);
}

export function runType(c: Copier, site?: ts.Node): Snippet {
  return c.own("Run", site) + (hasContext(c) ? `<${contextType(c, site)}>` : "");
}

/** A parameter or a property whose value the source does not show. */
export function fromContext(c: Copier, use: ts.Node, name: string, declaration: ts.Node): Snippet | undefined {
  if (isInType(use)) return c.refuse(use, `${name} comes through the context now; name its type here`);
  const { context } = c.requirements;
  let key = name;
  for (let n = 2; (context.get(key) ?? declaration) !== declaration; n++) key = `${name}${n}`;
  context.set(key, declaration);
  c.decide(declaration, `${name} comes from outside the graph, so pass it with each call, as context.${key}`);
  const { initializer } = ts.isPropertyDeclaration(declaration) ? {} : (declaration as ts.ParameterDeclaration);
  const held = `${runAt(c, use)}.context.${key}`;
  return initializer ? `(${held} ?? (${c.apart(initializer)}))` : held;
}

function contents(c: Copier): Snippet {
  const { context } = c.requirements;
  const entries = [...context]
    .filter(([key]) => !key.startsWith("."))
    .map(([key, declaration]) => {
      const { questionToken, initializer } = declaration as ts.ParameterDeclaration;
      const isOptional = ts.isPropertyDeclaration(declaration)
        ? declaration.postfixToken?.kind === ts.SyntaxKind.QuestionToken
        : (questionToken ?? initializer);
      return `${keyText(key)}${isOptional ? "?" : ""}: ${typeOf(c, declaration)};`;
    });
  const schemas = c.survey.builders.flatMap(({ state }) => state.context ?? []);
  const declared = context.has(".context") ? schemas.map((schema) => schemaType(c, schema)) : [];
  const isOpen = context.has(".configurable") || (context.has(".context") && declared.length === 0);
  const parts = [...declared, ...(entries.length > 0 ? [`{\n${entries.join("\n")}\n}`] : [])];
  return [...new Set(parts), ...(isOpen ? ["Record<string, any>"] : [])].join(" & ");
}

function typeOf(c: Copier, declaration: ts.Node): Snippet {
  const { type } = rootOf(declaration) as ts.ParameterDeclaration;
  if (!type) return "any";
  if (!ts.isBindingElement(declaration)) return c.apart(type);
  const key = sourceKey(declaration);
  const member = ts.isTypeLiteralNode(type)
    ? type.members.filter(ts.isPropertySignatureDeclaration).find(({ name }) => name.getText() === key)
    : undefined;
  if (member?.type && !member.postfixToken && ts.isParameterDeclaration(declaration.parent.parent))
    return c.apart(member.type);
  return ts.isParameterDeclaration(declaration.parent.parent) ? `(${c.apart(type)})[${JSON.stringify(key)}]` : "any";
}
