// What the commands share that run generated modules until they are stopped.
import path from "node:path";
import { inspect } from "node:util";
import { messageOf } from "../../../runtime/dsl/errors.js";
import type { Graph, GraphError } from "../../../runtime/index.js";
import { printable } from "../../diagnostics/printable.js";
import { UsageError } from "../../diagnostics/usage-error.js";
import { loaderFor, type Loader } from "../load.js";

/** Gives the exit status. */
export async function untilStopped(work: () => Promise<void>): Promise<number> {
  // Node would end the process, and every other run in it, for one promise that a node has dropped.
  process.on("unhandledRejection", (error) => {
    const lines = inspect(error).split("\n").map(printable);
    console.error(`graphc: a promise that nothing awaits has failed: ${lines.join("\n")}`);
  });
  try {
    await work();
    return 0;
  } catch (error) {
    console.error(`graphc: ${printable(messageOf(error))}`);
    return error instanceof UsageError || (error as GraphError).code === "invalid-input" ? 2 : 1;
  }
}

export async function loadGraphs(files: string[]): Promise<{ graphs: Graph[]; load: Loader }> {
  const load = loaderFor(files[0]!);
  const graphs: Graph[] = [];
  for (const file of files) {
    try {
      graphs.push((await load(file)).default as Graph);
    } catch (error) {
      throw new Error(`${path.relative(".", file)} cannot be loaded: ${messageOf(error)}`, { cause: error });
    }
  }
  return { graphs, load };
}
