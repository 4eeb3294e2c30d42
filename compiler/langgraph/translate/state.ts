// Schemas of state, as calls of `state`.
import path from "node:path";
import { descendants, ts, unwrap } from "../../typescript/index.js";
import { tryFollowing } from "../read/arguments.js";
import type { Builder, Channel, Argument } from "../read/model.js";
import { contextType, hasContext } from "./context.js";
import type { Copier } from "./copier.js";
import { fieldCode, typesOf } from "./fields.js";
import { keyText, type Snippet } from "./model.js";
import { commentsOf, isInType } from "./names.js";

/** The channels of the schema that a name holds. */
export function channelsAt({ survey }: Copier, name: ts.Node): { channels: Channel[]; open: boolean } | undefined {
  const { ev } = survey;
  const value = survey.valueOf(name);
  const given = value && { value, syntax: name };
  return tryFollowing(ev, () =>
    ev.library.schemas.isWhole(given) ? ev.library.schemas.channelsOf(given!) : undefined,
  );
}

/** Whether a variable holds a schema that needs LangGraph. One of plain zod stays as it is. */
export function isState(c: Copier, root: ts.Node): boolean {
  if (!ts.isVariableDeclaration(root) || !ts.isIdentifier(root.name) || !root.initializer) return false;
  if (ts.isFunctionLike(root.initializer)) return false;
  return needsLangGraph(c, root) && channelsAt(c, root.name) !== undefined;
}

/** Whether a schema is made with LangGraph's means. One that only mentions `END`, as for a model's answer, is not. */
function needsLangGraph({ survey }: Copier, schema: ts.Node): boolean {
  if (!survey.mentionsLibrary(schema) && !schema.getText().includes("langgraph")) return false;
  const parts = new Set([schema]);
  for (const part of parts) {
    if (/\.langgraph\s*\./.test(part.getText())) return true;
    for (const name of descendants(part, (node) => !isInType(node))) {
      const { library = "", declarations } = survey.lookUp(name);
      if (/Annotation$|^Messages|^(StateSchema|ReducedValue|withLangGraph|registry)$/.test(library)) return true;
      for (const used of declarations)
        if (!ts.isParameterDeclaration(used) && !ts.isClassLikeDeclaration(used)) parts.add(used);
    }
  }
  return false;
}

function variableOf(c: Copier, given: Argument | undefined): ts.VariableDeclaration | undefined {
  return given && c.survey.lookUp(unwrap(given.syntax as ts.Expression)).declarations.find(ts.isVariableDeclaration);
}

export function isContextSchema(c: Copier, root: ts.Node): boolean {
  return c.survey.builders.some(({ state }) => variableOf(c, state.context) === root);
}

export function declareState(c: Copier, root: ts.VariableDeclaration, name: Snippet): Snippet {
  const { channels, open } = channelsAt(c, root.name)!;
  if (open) c.refuse(root, "some keys of this schema are known only at run time");
  if (isContextSchema(c, root)) return `type ${name} = ${objectType(c, channels)};`;
  return `const ${name} = ${stateCode(c, channels)};`;
}

function commentsFor({ syntax }: Channel): string {
  return ts.isObjectLiteralElement(syntax.parent) && syntax.parent.name === syntax ? commentsOf(syntax.parent) : "";
}

function objectType(c: Copier, channels: readonly Channel[]): Snippet {
  const entries = channels.map(
    (one) => `${commentsFor(one)}${keyText(one.name)}${one.optional ? "?" : ""}: ${typesOf(c, one).holds};`,
  );
  return `{\n${entries.join("\n")}\n}`;
}

/** The type of what a schema of the context allows. */
export function schemaType(c: Copier, schema: Argument): Snippet {
  const variable = variableOf(c, schema);
  if (variable && isState(c, variable)) return c.apart(schema.syntax);
  const { ev } = c.survey;
  return objectType(c, tryFollowing(ev, () => ev.library.schemas.channelsOf(schema).channels) ?? []);
}

function stateCode(c: Copier, channels: readonly Channel[], whole?: ts.TypeNode): Snippet {
  const fields = channels.map((one) => `${commentsFor(one)}${keyText(one.name)}: ${fieldCode(c, one, whole)},`);
  const list = fields.length > 1 || fields[0]?.includes("\n") ? `\n${fields.join("\n")}\n` : fields.join("");
  return withContext(c, `${c.own("state")}({${list}})`);
}

function withContext(c: Copier, state: Snippet): Snippet {
  return hasContext(c) ? `${state}.context<${contextType(c)}>()` : state;
}

export function messagesState(c: Copier, site?: ts.Node): Snippet {
  const fields = (): Snippet => `${c.own("state")}({ messages: ${c.adapter("messages")}() })`;
  return c.invent("messages", "MessagesState", {}, (name) => `const ${name} = ${withContext(c, fields())};`, site);
}

/** The name of a graph's state: the user's own, if that schema has all of the channels. */
export function stateOf(c: Copier, builder: Builder, site?: ts.Node): Snippet {
  const { schema, channels } = builder.state;
  const variable = variableOf(c, schema);
  const isOwn = schema ? c.survey.lookUp(schema.syntax).library === undefined : !c.survey.agents.has(builder);
  if (!isOwn && channels.length === 1) return messagesState(c, site);
  if (variable && isState(c, variable) && channelsAt(c, variable.name)!.channels.length === channels.length)
    return c.apart(unwrap(schema!.syntax as ts.Expression));
  const about = { file: path.resolve(builder.site.getSourceFile().fileName), position: builder.site.pos };
  const whole = ts.isNewExpression(builder.site) ? builder.site.typeArguments?.[0] : undefined;
  return c.invent(builder, "S", about, (name) => `const ${name} = ${stateCode(c, channels, whole)};`, site);
}
