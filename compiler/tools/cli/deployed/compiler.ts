// `graphc/compiler` of the runtime-only package.
import { createRequire } from "node:module";
import { inCompiler, NEEDS_COMPILER } from "./find-compiler.js";

const index = inCompiler("index.js");
if (index === undefined) throw new Error(`graphc/compiler ${NEEDS_COMPILER}`);

// With no `await`, so that `require` can load this module too.
export const { audit, build, check, UsageError } = createRequire(import.meta.url)(index) as Record<string, unknown>;
