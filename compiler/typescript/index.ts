// All that the readers may use of TypeScript: its syntax trees as `ts`, and the questions of `checker.ts` and `type.ts`.
export * as ts from "./ast.js";
export type { Checker } from "./checker.js";
export { isPlaceholder } from "./commonjs.js";
export type { Program, TypeScriptError } from "./program.js";
export * from "./sources.js";
export * from "./syntax.js";
export * from "./type-text.js";
export { isBinding, isType, type Binding, type Signature, type Type, type TypeKind } from "./type.js";
export * from "./types.js";
export * from "./uses.js";
export * from "./value-types.js";
