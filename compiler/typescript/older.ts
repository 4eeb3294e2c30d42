// What TypeScript 7 refuses, and a project's own older TypeScript takes.
import { ModuleKind, type Config } from "./config.js";

const MODULE_KEYWORD = 1540;
const IMPORT_ASSERTION = 2880;
/** The note that comes with the call of an `import * as`. */
const NAMESPACE_CALLED = 7038;

/** The codes of errors, or of their notes, that do not count. `major` is that of the project's TypeScript, or 0. */
export function toleratedCodes(config: Config | undefined, major: number): number[] {
  if (!config || major >= 7) return [];
  const { esModuleInterop, ignoreDeprecations } = config.older;
  const isFive = major === 5;
  const hasInterop = esModuleInterop ?? !(isFive && config.options.module === ModuleKind.CommonJS);
  return [
    ...(isFive || ignoreDeprecations === "6.0" ? [MODULE_KEYWORD, IMPORT_ASSERTION] : []),
    ...(hasInterop ? [] : [NAMESPACE_CALLED]),
  ];
}
