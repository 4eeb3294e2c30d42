export { END, goto, overwrite, send } from "./dsl/commands.js";
export type { End, Goto, Overwrite, Route, Send } from "./dsl/commands.js";
export { append, merge, reducer, sum, value } from "./dsl/fields.js";
export type { Field, Fields } from "./dsl/fields.js";
export type { Run } from "./dsl/run.js";
export type { Schema } from "./dsl/schema.js";
export { state } from "./dsl/spec.js";
export type {
  AnySpec,
  ContextOf,
  InputOf,
  NodeFunction,
  NodeResult,
  OutputOf,
  Retry,
  RunOf,
  Spec,
  StateDefinition,
  StateOf,
  UpdateOf,
  WriteOf,
} from "./dsl/spec.js";
export type { Interrupt } from "./engine/frame.js";
export type { Bounds } from "./engine/machine.js";
export { GraphError, type ErrorCode } from "./errors.js";
export type { Graph, GraphTypes, Options } from "./graph.js";
