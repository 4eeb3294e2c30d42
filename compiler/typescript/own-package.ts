// This copy of graphc, as TypeScript meets it.
import { createRequire } from "node:module";
import path from "node:path";
import { memo } from "../graph/collections.js";
import { liveFiles, readManifest } from "./files.js";

const OWN_MANIFEST = createRequire(import.meta.url).resolve("graphc/package.json");

/** Where this copy has the types of each entry point, for a project that has not installed graphc. */
export const OWN_PATHS = Object.fromEntries(
  Object.entries(readManifest(path.dirname(OWN_MANIFEST), liveFiles())!.exports!).flatMap(([entry, { types }]) =>
    types === undefined ? [] : [[`graphc${entry.slice(1)}`, [path.resolve(OWN_MANIFEST, "..", types)]]],
  ),
);

/** Whether a file is part of the runtime of some copy of graphc. */
export const isOwnRuntime = memo((file: string): boolean => {
  const root = /^(.*?)(?:\/dist)?\/runtime\/(?:(?!runtime\/).)*$/.exec(file)?.[1];
  return root !== undefined && readManifest(root, liveFiles())?.name === "graphc";
});
