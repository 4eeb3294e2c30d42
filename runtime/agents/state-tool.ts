// A tool that can also read and write the state, pause, and hand off.
import { Refusal, show } from "../dsl/errors.js";
import type { Fields } from "../dsl/fields.js";
import type { Run } from "../dsl/run.js";
import type { State, Update } from "../dsl/spec.js";
import { isUpdate } from "../engine/task.js";
import type { ToolScope } from "./library.js";

/** What the model is told. Anything but text and content blocks is sent as JSON. */
type Content =
  | string
  | number
  | boolean
  | null
  | undefined
  | void
  | readonly unknown[]
  | (object & { content?: never; update?: never; goto?: never })
  | { [key: string]: unknown; content?: never; update?: never; goto?: never };

export type ToolResult<F extends Fields, To = never> =
  Content | { content: unknown; update?: Update<F> | undefined; goto?: To | undefined };

export type ToolFunction<F extends Fields, C, Args, To> = (
  args: Args,
  s: State<F>,
  run: Run<C>,
) => ToolResult<F, To> | PromiseLike<ToolResult<F, To>>;

export type ArgumentsOf<Schema> = Schema extends {
  readonly "~standard": { readonly types?: { output: infer Args } | undefined };
}
  ? Args
  : Record<string, unknown>;

type FunctionOf<T> = T extends { readonly "~fields": Fields; readonly "~run"?: infer Fn } ? NonNullable<Fn> : never;
/** What every stateTool among `T` needs of the state and of the context. */
export type Needs<T> = [FunctionOf<T>] extends [never]
  ? [unknown, unknown]
  : [FunctionOf<T>] extends [(args: never, s: infer S, run: Run<infer C>) => unknown]
    ? [S, C]
    : never;
export type Writes<T> = T extends { readonly "~fields": infer F extends Fields } ? Update<F> : never;

/** Gives the content that a stateTool's function returns, and leaves its update and its goto on the scope. */
export async function runStateTool<F extends Fields, C>(
  name: string,
  fn: ToolFunction<F, C, never, unknown>,
  args: unknown,
  scope: ToolScope | undefined,
): Promise<unknown> {
  if (!scope) throw new Error(`${show(name)} is a stateTool, so only toolNode or toolAgent can run it`);
  const result: unknown = await fn(args as never, scope.s as State<F>, scope.run as Run<C>);
  if (!isUpdate(result) || !["content", "update", "goto"].some((key) => Object.hasOwn(result, key))) return result;
  const { content, update, goto, ...rest } = result;
  const [extra] = Object.keys(rest);
  if (extra !== undefined) throw new Refusal(`returned ${show(extra)}; a result has content, update and goto`);
  if (update !== undefined && !isUpdate(update)) throw new Refusal(`returned ${show(update)} as its update`);
  Object.assign(scope, { update, goto });
  return content;
}
