// A contender runs as plain JavaScript in a process of its own, so that no loader, and no other contender's code, slows it.
import { fork } from "node:child_process";
import { once } from "node:events";
import path from "node:path";
import { buildSync } from "esbuild";
import { env } from "./processes.js";

const BENCH = import.meta.dirname;
let isBuilt = false;

/** The JavaScript of a module, named from this folder. Those in `peers/` need no build. */
export function built(module: string): string {
  if (!isBuilt) {
    const entryPoints = ["contenders/**/*.ts", "generated/*.ts", "specs/**/*.ts"];
    buildSync({ absWorkingDir: BENCH, entryPoints, outbase: ".", outdir: "dist", format: "esm" });
    isBuilt = true;
  }
  return path.join(BENCH, module.startsWith("peers/") ? "" : "dist", module);
}

type Export = (...args: never[]) => unknown;

export interface Started<M> {
  /** Calls one of the module's exports. Arguments and results are cloned. */
  call<K extends keyof M & string>(
    name: K,
    ...args: Parameters<Extract<M[K], Export>>
  ): Promise<Awaited<ReturnType<Extract<M[K], Export>>>>;
  stop(): Promise<unknown>;
}

/** Starts a process that has imported `module`. Make one call at a time. */
export async function start<M>(module: string): Promise<Started<M>> {
  const child = fork(built("contenders/main.js"), [built(module)], {
    env,
    execArgv: ["--expose-gc"],
    serialization: "advanced",
  });
  const exited = once(child, "exit");
  const answer = async (): Promise<never> => {
    const failure = exited.then(() => Promise.reject(new Error(`${module} has failed`)));
    return ((await Promise.race([once(child, "message"), failure])) as [{ result: never }])[0].result;
  };
  await answer();
  return {
    call: (name, ...args) => (child.send({ name, args }), answer()),
    stop: () => (child.kill("SIGKILL"), exited),
  };
}
