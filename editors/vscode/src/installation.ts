// Finds the graphc that a file would import, and makes sure that it has a language server.
import { execFile } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { promisify } from "node:util";

export interface Installation {
  /** The folder that it is installed in. */
  project: string;
  version: string;
  /** The script behind the command `graphc`. */
  script: string;
}

interface Manifest {
  name?: string;
  version?: string;
  bin?: { graphc?: string };
}

/** With this, the editor's own program is a Node. */
export const AS_NODE = { ...process.env, ELECTRON_RUN_AS_NODE: "1" };

function manifestIn(folder: string): Manifest | undefined {
  try {
    return JSON.parse(fs.readFileSync(path.join(folder, "package.json"), "utf8")) as Manifest;
  } catch {
    return undefined;
  }
}

/** Looks upwards as Node does, where a package may also import itself. It never takes a global one. */
export function findInstallation(project: string): Installation | undefined {
  for (const folder of [path.join(project, "node_modules", "graphc"), project]) {
    const { name, version = "", bin } = manifestIn(folder) ?? {};
    if (name === "graphc" && typeof bin?.graphc === "string")
      return { project, version, script: path.join(folder, bin.graphc) };
  }
  return path.dirname(project) === project ? undefined : findInstallation(path.dirname(project));
}

/**
 * The Node to start the server with. The one on the PATH comes first, since what a save puts in the cache serves only the
 * same version of Node. Throws an error that says what to do, unless this graphc runs and has `lsp`.
 */
export async function nodeFor({ project, version, script }: Installation): Promise<string> {
  const options = { cwd: project, env: AS_NODE, timeout: 60_000 };
  const cause: unknown[] = [];
  for (const node of ["node", process.execPath]) {
    const help = await promisify(execFile)(node, [script, "--help"], options).catch((error) => void cause.push(error));
    if (!help) continue;
    if (/^\s+lsp\b/m.test(help.stdout)) return node;
    throw new Error(
      `graphc ${version} in ${project} is too old to have a language server. Install a newer graphc there, then restart.`,
    );
  }
  throw new Error(`The graphc in ${project} does not run. Install the project's packages again, then restart.`, {
    cause,
  });
}
