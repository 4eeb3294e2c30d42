// How the runtime-only package that `graphc split` makes finds the other half.
import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { UsageError } from "../../../diagnostics/usage-error.js";
import { OWN_MANIFEST } from "../../../project/toolchain.js";
import { attempt } from "../../../typescript/files.js";

export const NEEDS_COMPILER = "needs the dev dependency graphc-compiler, so install the dev dependencies too";

function manifestOf(name: string, from: string): string | undefined {
  return attempt(() => createRequire(from).resolve(`${name}/package.json`));
}

function buildOf(manifest: string | undefined): string {
  const fields = manifest && (JSON.parse(fs.readFileSync(manifest, "utf8")) as { graphcBuild?: string });
  return (fields && fields.graphcBuild) || "unknown";
}

/** The path of a file of the compiler, if that is installed. Its proofs hold only for the runtime that it was built with. */
export function inCompiler(file: string): string | undefined {
  // A package manager may keep this package outside the project.
  const compiler =
    manifestOf("graphc-compiler", OWN_MANIFEST) ?? manifestOf("graphc-compiler", path.resolve("package.json"));
  if (compiler === undefined) return undefined;
  const build = buildOf(compiler);
  const other = [OWN_MANIFEST, manifestOf("graphc", compiler)].map(buildOf).find((one) => one !== build);
  if (other !== undefined) {
    throw new UsageError(
      `graphc is of the build ${other} and graphc-compiler of ${build}, and they work only as a pair; ` +
        "give package.json the two files of one graphc split, and install again",
    );
  }
  return path.join(compiler, "../dist/compiler", file);
}
