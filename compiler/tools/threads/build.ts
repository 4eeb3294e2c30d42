// What `verify` loads of the user's code.
import path from "node:path";
import { messageOf } from "../../../runtime/dsl/errors.js";
import type { Machine } from "../../../runtime/engine/machine.js";
import type { Parts } from "../../../runtime/hosts/process/define.js";
import { Codec } from "../../../runtime/saving/codec.js";
import { UsageError } from "../../diagnostics/usage-error.js";
import { classesIn, loaderFor, loadModule, type Loader } from "../load.js";
import { findModules } from "../modules.js";

export interface BuiltModule {
  file: string;
  machine: Machine;
  spec: unknown;
}

export interface Build {
  modules: BuiltModule[];
  /** Knows the checkpointer's own classes, if the user has given them. */
  codec: Codec | undefined;
}

export async function loadBuild(paths: readonly string[], classes: string | undefined): Promise<Build> {
  const files = findModules(paths, "verify");
  const load = loaderFor(files[0]!);
  const modules: BuiltModule[] = [];
  for (const real of files) {
    const file = path.relative(".", real);
    try {
      const [bind, spec] = ((await load(real)).default as { "~parts": Parts })["~parts"];
      modules.push({ file, machine: bind(), spec });
    } catch (error) {
      throw new UsageError(`${file} cannot be loaded: ${messageOf(error)}`);
    }
  }
  return { modules, codec: classes === undefined ? undefined : await codecOf(load, classes) };
}

function codecOf(load: Loader, file: string): Promise<Codec> {
  return loadModule(load, "--classes", file, (module) => new Codec(classesIn(module)));
}
