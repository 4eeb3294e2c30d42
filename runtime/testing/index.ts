// `graphc/testing`
export { checkpointerConformance, type ConformanceTest } from "./conformance.js";
export { testRun, type TestRun, type TestRunOptions } from "./run.js";
