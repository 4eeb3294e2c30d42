import graph from "../../generated/waiting.js";

export default (wait: () => Promise<void>) => (signal?: AbortSignal) => graph.invoke({}, { context: { wait }, signal });
