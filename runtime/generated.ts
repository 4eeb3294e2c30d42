// What generated modules import, as `graphc/runtime`. A bundler keeps only the parts that a graph names.
export { define } from "./hosts/process/define.js";
export { END, type Overwrite } from "./dsl/commands.js";
export type { ContextOf, StateOf, WriteOf } from "./dsl/spec.js";
export type { Budget } from "./dsl/usage.js";
export type { Interrupt } from "./engine/frame.js";
export { START, stateMachine } from "./engine/machine.js";
export { addend, appended, defined, merged } from "./engine/reducers.js";
export { fresh } from "./engine/copy.js";
export { labelled, one } from "./engine/routes.js";
export { sequential } from "./engine/sequential.js";
export { bind } from "./engine/shape.js";
export { abilities } from "./engine/features/abilities.js";
export { bindWith } from "./engine/features/adapted.js";
export { limiter } from "./engine/features/limits.js";
export { many, manyLabelled, parallel } from "./engine/features/parallel.js";
export { guarded } from "./engine/features/retry.js";
export { validating } from "./engine/features/schema.js";
export { callCallee, callGraph, keepingWrites, subgraph } from "./engine/features/subgraph.js";
export type { UsageEvent } from "./dsl/usage.js";
export { unmetered } from "./engine/features/unmetered.js";
export { withRules } from "./rules/index.js";
export { meter } from "./usage/index.js";
export type {
  CustomEvent,
  DoneEvent,
  Graph,
  InterruptEvent,
  MayPause,
  StateEvent,
  UpdateEvent,
} from "./threads/graph.js";
export { machine, noEdge, type EarlierMachine as Machine } from "./earlier-modules.js";
