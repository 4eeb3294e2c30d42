// Takes the place of typescript/programs.ts in the runtime-only package, which has no TypeScript to follow `references` with.
import path from "node:path";
import { liveFiles, nearestConfig } from "../../../typescript/files.js";

export function findConfig(file: string): string | undefined {
  const files = liveFiles();
  const found = nearestConfig(file, files);
  return found && path.join(files.real(path.dirname(found)), "tsconfig.json");
}
