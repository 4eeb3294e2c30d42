export * from "./state.js";
export * as steps from "./steps.js";
