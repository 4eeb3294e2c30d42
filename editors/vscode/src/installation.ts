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

/** With this, the editor's own program is a Node, so none has to be on the PATH. */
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

/** Throws an error that says what to do, unless this graphc runs and has `lsp`. */
export async function requireServer({ project, version, script }: Installation): Promise<void> {
  const options = { cwd: project, env: AS_NODE, timeout: 60_000 };
  const { stdout } = await promisify(execFile)(process.execPath, [script, "--help"], options).catch(
    (cause: unknown) => {
      throw new Error(`The graphc in ${project} does not run. Install the project's packages again, then restart.`, {
        cause,
      });
    },
  );
  if (!/^\s+lsp\b/m.test(stdout))
    throw new Error(
      `graphc ${version} in ${project} is too old to have a language server. Install a newer graphc there, then restart.`,
    );
}
