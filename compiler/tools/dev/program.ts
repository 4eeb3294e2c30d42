// Loads one spec, as it was at one save, with its context.
import path from "node:path";
import type { JitiOptions } from "jiti";
import type { HeldTypes } from "../../../runtime/accepts/index.js";
import { messageOf } from "../../../runtime/dsl/errors.js";
import type { SavedClass } from "../../../runtime/dsl/saved.js";
import type { Graph } from "../../../runtime/index.js";
import { jitiFor, readContext } from "../load.js";
import { classesIn } from "./classes.js";

export interface Program {
  /** The spec as the page names it. */
  file: string;
  spec: string;
  /** Its module: where it would lie, and its text. */
  output: string;
  text: string;
  held: HeldTypes;
  options: JitiOptions;
  context: string | undefined;
}

export interface Loaded {
  graph: Graph;
  classes: SavedClass[];
  /** The files of the project that were loaded. */
  files: string[];
}

export async function loadProgram(program: Program): Promise<Loaded> {
  const jiti = jitiFor(program.spec, program.options);
  let module: { default: Graph };
  try {
    module = (await jiti.evalModule(program.text, { filename: program.output, async: true })) as typeof module;
  } catch (error) {
    console.error(error);
    throw new Error(`${program.file} cannot be loaded: ${messageOf(error)}`);
  }
  const context = await readContext((file) => jiti.import(path.resolve(file)), program.context);
  const files = Object.keys(jiti.cache).filter((file) => !/[\\/]node_modules[\\/]/.test(file));
  return {
    graph: module.default.with({ context }),
    classes: classesIn(files.map((file) => jiti.cache[file]?.exports as unknown)),
    files: files.filter((file) => file !== program.output),
  };
}
