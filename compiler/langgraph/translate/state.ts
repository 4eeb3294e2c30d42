// Schemas of state, as calls of `state`.
import path from "node:path";
import { ts, unwrap } from "../../typescript/index.js";
import { attempt } from "../read/arguments.js";
import type { Builder, Channel, Given } from "../read/model.js";
import { descendants } from "../read/syntax.js";
import { contextType, hasContext } from "./context.js";
import type { Copier } from "./copier.js";
import { fieldCode, heldType } from "./fields.js";
import { keyText, type Code } from "./model.js";
import { commentsOf, isInType } from "./names.js";

/** The channels of the schema that a name holds. */
export function channelsAt({ survey }: Copier, name: ts.Node): { channels: Channel[]; open: boolean } | undefined {
  const { ev } = survey;
  const value = survey.valueOf(name);
  const given = value && { value, syntax: name };
  return attempt(ev, () => (ev.library.schemas.isWhole(given) ? ev.library.schemas.channelsOf(given!) : undefined));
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
      const { library = "", declarations } = survey.target(name);
      if (/Annotation$|^Messages|^(StateSchema|ReducedValue|withLangGraph|registry)$/.test(library)) return true;
      for (const used of declarations) if (!ts.isParameter(used) && !ts.isClassLike(used)) parts.add(used);
    }
  }
  return false;
}

function variableOf(c: Copier, given: Given | undefined): ts.VariableDeclaration | undefined {
  return given && c.survey.target(unwrap(given.syntax as ts.Expression)).declarations.find(ts.isVariableDeclaration);
}

export function isContextSchema(c: Copier, root: ts.Node): boolean {
  return c.survey.builders.some(({ state }) => variableOf(c, state.context) === root);
}

export function declareState(c: Copier, root: ts.VariableDeclaration, name: Code): Code {
  const { channels, open } = channelsAt(c, root.name)!;
  if (open) c.refuse(root, "some keys of this schema are known only at run time");
  if (isContextSchema(c, root)) return `type ${name} = ${objectType(c, channels)};`;
  return `const ${name} = ${stateCode(c, channels)};`;
}

function commentsFor({ syntax }: Channel): string {
  return ts.isObjectLiteralElement(syntax.parent) && syntax.parent.name === syntax ? commentsOf(syntax.parent) : "";
}

function objectType(c: Copier, channels: readonly Channel[]): Code {
  const entries = channels.map(
    (one) => `${commentsFor(one)}${keyText(one.name)}${one.optional ? "?" : ""}: ${heldType(c, one)};`,
  );
  return `{\n${entries.join("\n")}\n}`;
}

/** The type of what a schema of the context allows. */
export function schemaType(c: Copier, schema: Given): Code {
  const variable = variableOf(c, schema);
  if (variable && isState(c, variable)) return c.apart(schema.syntax);
  const { ev } = c.survey;
  return objectType(c, attempt(ev, () => ev.library.schemas.channelsOf(schema).channels) ?? []);
}

function stateCode(c: Copier, channels: readonly Channel[], whole?: ts.TypeNode): Code {
  const fields = channels.map((one) => `${commentsFor(one)}${keyText(one.name)}: ${fieldCode(c, one, whole)},`);
  const list = fields.length > 1 || fields[0]?.includes("\n") ? `\n${fields.join("\n")}\n` : fields.join("");
  return withContext(c, `${c.own("state")}({${list}})`);
}

function withContext(c: Copier, state: Code): Code {
  return hasContext(c) ? `${state}.context<${contextType(c)}>()` : state;
}

export function messagesState(c: Copier, site?: ts.Node): Code {
  const fields = (): Code => `${c.own("state")}({ messages: ${c.own("messages", undefined, "graphc/langchain")}() })`;
  return c.invent("messages", "MessagesState", {}, (name) => `const ${name} = ${withContext(c, fields())};`, site);
}

/** The name of a graph's state: the user's own, if that schema has all of the channels. */
export function stateOf(c: Copier, builder: Builder, site?: ts.Node): Code {
  const { schema, channels } = builder.state;
  const variable = variableOf(c, schema);
  const isMessages = schema && c.survey.target(schema.syntax).library !== undefined && channels.length === 1;
  if (isMessages) return messagesState(c, site);
  if (variable && isState(c, variable) && channelsAt(c, variable.name)!.channels.length === channels.length)
    return c.apart(unwrap(schema!.syntax as ts.Expression));
  const about = { file: path.resolve(builder.site.getSourceFile().fileName), position: builder.site.pos };
  const whole = ts.isNewExpression(builder.site) ? builder.site.typeArguments?.[0] : undefined;
  return c.invent(builder, "S", about, (name) => `const ${name} = ${stateCode(c, channels, whole)};`, site);
}
