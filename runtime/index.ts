export { END, goto, overwrite, resume, resumeEach, send } from "./dsl/commands.js";
export type { End, Goto, Overwrite, Resume, Route, Send } from "./dsl/commands.js";
export { append, merge, reducer, sum, value } from "./dsl/fields.js";
export type { Field, Fields } from "./dsl/fields.js";
export type { Rule, Rules } from "./dsl/rules.js";
export type { Effect, Run } from "./dsl/run.js";
export type { Schema } from "./dsl/schema.js";
export { state } from "./dsl/spec.js";
export type {
  AnySpec,
  ContextOf,
  InputOf,
  Node,
  NodeFunction,
  NodeResult,
  OutputOf,
  Retry,
  RunOf,
  Spec,
  State,
  StateDefinition,
  StateOf,
  Update,
  UpdateOf,
  WriteOf,
} from "./dsl/spec.js";
export type { Budget, Price, Tokens, Usage, UsageEvent } from "./dsl/usage.js";
export type { Interrupt } from "./engine/frame.js";
export type { Bounds } from "./engine/machine.js";
export { GraphError, type ErrorCode } from "./dsl/errors.js";
export type { Graph, GraphTypes, Options, Snapshot } from "./threads/graph.js";
export type { SavedClass } from "./dsl/saved.js";
export type { Embed } from "./store/embedder.js";
export { memoryStore } from "./storage/memory/store.js";
export type { Filter, Item, Namespace, SearchOptions, Store } from "./dsl/store.js";
export type { StoreOptions } from "./store/store.js";
export { createCheckpointer, type Checkpointer, type CheckpointerOptions } from "./threads/checkpointer.js";
export type { FoundThread, FoundThreads, ThreadQuery } from "./threads/find.js";
export type { Metadata } from "./threads/summary.js";
export { memoryCheckpointer, memoryStorage } from "./storage/memory/threads.js";
export type { Row, ThreadStorage } from "./threads/storage.js";
