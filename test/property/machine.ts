// Loads the module that is generated for a spec, on the real runtime, with its tasks counted and no bound enforced.
// Node never frees a module that it has imported, so these are evaluated as functions.
import path from "node:path";
import { compileFunction } from "node:vm";
import { transformSync } from "esbuild";
import * as dsl from "graphc";
import * as runtime from "graphc/runtime";
import { proofOf } from "../../dist/compiler/check/proof.js";
import { emit } from "../../dist/compiler/emit/index.js";
import { typesOf } from "../../dist/compiler/read/spec/graph-types.js";

/** Hears of what a machine does. */
export interface Watcher {
  /** The state that the run starts from, as an earlier run on its thread has left it. Absent in a first run. */
  start: object | undefined;
  /** A task begins. `execution` is one graph within one call, and `bounds` is what that graph would have enforced. */
  task(node: string, execution: any, bounds: dsl.Bounds): void;
  /** A `run.call` has failed, which its node's `onError` may hide. */
  callFailed(error: unknown): void;
}

function evaluate(text: string, require: (specifier: string) => unknown) {
  const module = { exports: {} as any };
  compileFunction(transformSync(text, { loader: "ts", format: "cjs" }).code, ["module", "require"])(module, require);
  return module.exports;
}

export async function watchedGraph({ file, analysis }: any, source: string, watcher: () => Watcher) {
  const output = path.join(path.dirname(file), "../generated", path.basename(file));
  const watched = {
    ...runtime,
    stateMachine: (source: any) =>
      runtime.stateMachine<unknown, string>({
        ...source,
        bounds: { steps: null, visits: {} },
        step(node, phase, state, run: any, given) {
          if (phase === "run") watcher().task(node, run.execution, source.bounds);
          return source.step(node, phase, state, run, given);
        },
      }),
    // An earlier state takes the place of the initial one, so that an `input` list does not stand in its way.
    define: (name: string, spec: unknown, factory: any) =>
      runtime.define(name, spec, (given) => {
        const root = factory(given);
        return { ...root, initial: () => structuredClone(watcher().start) ?? root.initial() };
      }),
    callCallee(...args: Parameters<typeof runtime.callCallee>) {
      const [result, current] = [runtime.callCallee(...args), watcher()];
      result?.catch((error) => current.callFailed(error));
      return result;
    },
  };
  const spec = evaluate(source, () => dsl);
  const generated = await emit(proofOf(analysis), { spec: file, output, importExtension: ".js" }, typesOf);
  return evaluate(generated, (specifier) => (specifier === "graphc/runtime" ? watched : spec)).default;
}
