// All that the readers may use of TypeScript: its syntax trees as `ts`, and the questions of `checker.ts`.
export { ts } from "ts-morph";
export * from "./checker.js";
export * from "./sources.js";
export * from "./syntax.js";
export * from "./type-text.js";
export * from "./types.js";
export * from "./uses.js";
export * from "./value-types.js";
