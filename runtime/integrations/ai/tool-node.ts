// The types of a tool node over the AI SDK's tools.
import type { InferSchema } from "ai";
import type { Approval, Approvals } from "../../agents/approval.js";
import type { Needs, Writes } from "../../agents/state-tool.js";
import { toolsNode } from "../../agents/tool-node.js";
import type { Goto } from "../../dsl/commands.js";
import type { Run } from "../../dsl/run.js";
import { libraryFor } from "./library.js";
import type { Message } from "./message.js";
import type { StateTool } from "./state-tool.js";
import type { ToolRecord } from "./tool-result.js";

/** A record, or a function that picks one for each visit. */
export type Tools<T, C> = T | ((run: Run<C>) => T | PromiseLike<T>);

type Targets<T> = T extends StateTool<infer _F, infer _C, infer To> ? To : never;
type Written<T, Field extends string> = { [K in Field]: Message[] } & ([Writes<T>] extends [never]
  ? unknown
  : Writes<T>);
type TypeOf<Schema> = Schema extends { _type: infer Input } ? [Input] : never;
/** A tool's schema is typed as any kind that the SDK takes, and `_type` can be read whichever copy has declared it. */
type InputOf<T> = T extends { inputSchema: infer Schema }
  ? [TypeOf<Schema>] extends [never]
    ? InferSchema<Schema>
    : TypeOf<Schema>[0]
  : never;

/**
 * By the name of a tool: whether a person must approve its calls. A spread drops the open names of an MCP client's tools from
 * a record's type, so give such a record the type `ToolRecord`.
 */
export type Approve<T, S> = { readonly [Name in keyof T]?: Approval<InputOf<T[Name]>, S> | undefined };

/** `T` is any one of the tools. */
export type ToolNode<T, C, Field extends string, S = unknown> = (
  s: { readonly [K in Field]: readonly Message[] } & Needs<T>[0] & S,
  run: Run<C & Needs<T>[1]>,
  // The compiler checks the targets of a hand-off, so the type need not name them.
) => Promise<Written<T, Field> | ([Targets<T>] extends [never] ? never : Goto<never, Written<T, Field>>)>;

/**
 * Runs the open tool calls of the model's last message side by side, and answers them in order. Each is a task of its
 * own, so one can pause while the others finish for good.
 */
export function toolNode<
  T extends ToolRecord,
  C = unknown,
  const Field extends string = "messages",
  S = Needs<T[keyof T]>[0],
>(
  tools: Tools<T, C>,
  options?: { field?: Field; approve?: Approve<NoInfer<T>, S> },
): ToolNode<NoInfer<T[keyof T]>, C, NoInfer<Field>, NoInfer<S>>;
export function toolNode(
  tools: Tools<ToolRecord, unknown>,
  { field = "messages", approve }: { field?: string; approve?: Approvals } = {},
): unknown {
  const library = libraryFor(field);
  if (typeof tools !== "function") library.byName(tools);
  return toolsNode(library, { tools, field, approve });
}
