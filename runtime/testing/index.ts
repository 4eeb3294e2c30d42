// `graphc/testing`
export { checkpointerConformance, type ConformanceTest } from "./conformance.js";
