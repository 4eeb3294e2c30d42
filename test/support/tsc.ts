// Type-checks a project with each TypeScript that graphc supports.
import { execFile } from "node:child_process";
import path from "node:path";
import { ROOT } from "./project.js";

export const TYPESCRIPTS = { "5.9": "typescript-5", "6": "typescript-6", "7": "typescript" };

export const STRICT = { target: "es2023", module: "nodenext", strict: true, skipLibCheck: true, noEmit: true };

export const STRICTEST = {
  ...STRICT,
  exactOptionalPropertyTypes: true,
  noUncheckedIndexedAccess: true,
  noUnusedLocals: true,
  noUnusedParameters: true,
  noImplicitReturns: true,
  noFallthroughCasesInSwitch: true,
  noPropertyAccessFromIndexSignature: true,
  verbatimModuleSyntax: true,
  erasableSyntaxOnly: true,
};

/** The errors, each starting with its file. */
export function tsc(cwd: string, version: string, ...args: string[]) {
  const bin = path.join(ROOT, "node_modules", TYPESCRIPTS[version as keyof typeof TYPESCRIPTS], "bin/tsc");
  return new Promise<string[]>((resolve, reject) => {
    execFile(process.execPath, [bin, "--pretty", "false", ...args], { cwd }, (error, stdout) => {
      if (error && !stdout.includes("error TS")) reject(error);
      else resolve(stdout.split(/\n(?=\S)/).filter((line) => line.trim() !== ""));
    });
  });
}
