// What the other tools of a repository will do at the next install, which a hook that is written now must outlast.
import fs from "node:fs";
import path from "node:path";
import { attempt, isWithin, upFrom } from "../../typescript/files.js";
import { shownPath } from "../../diagnostics/report.js";

interface Manifest {
  workspaces?: string[] | { packages?: string[] };
  scripts?: { prepare?: string };
}

const MANAGERS = /^\.?(lefthook\.|simple-git-hooks\.|huskyrc)/;

/** Empty if there is no such file. */
export function read(file: string): string {
  return fs.statSync(file, { throwIfNoEntry: false })?.isFile() ? fs.readFileSync(file, "utf8") : "";
}

function manifestOf(folder: string): Manifest {
  const text = (): string => read(path.join(folder, "package.json")).replace(/^\uFEFF/, "");
  return Object(attempt((): unknown => JSON.parse(text()))) as Manifest;
}

function isWorkspaceOf(top: string, project: string): boolean {
  const { workspaces } = manifestOf(top);
  const patterns = Array.isArray(workspaces) ? workspaces : [workspaces?.packages ?? []].flat();
  const source = (token: string): string => ({ "**": ".*", "*": "[^/]*" })[token] ?? `\\${token}`;
  return patterns
    .map((pattern) => `${pattern}`.replace(/^\.\/|\/$/g, "").replace(/\*\*|[^\w]/g, source))
    .some((pattern) => new RegExp(`^${pattern}$`).test(shownPath(project, top)));
}

/** The folder that has `bin`, or will have: npm and Yarn install a workspace's packages at the top. */
export function installedAt(project: string, root: string, bin: string): string {
  const folders = upFrom(project).filter((one) => isWithin(root, one));
  return (
    folders.find((one) => fs.existsSync(path.join(one, bin))) ??
    folders.find((one) => isWorkspaceOf(one, project)) ??
    project
  );
}

/** Husky points git at a folder named `_`, which calls the hooks in the folder above. A fresh clone is yet to do so. */
export function huskyFolder(project: string, root: string, hooks: string, isDefault: boolean): string | undefined {
  if (!isDefault) return path.basename(hooks) === "_" ? path.dirname(hooks) : undefined;
  const found = [root, project].map((one) => path.join(one, ".husky")).find((one) => fs.existsSync(one));
  const isPlanned = /^husky( install)?($| [|&])/.test(manifestOf(root).scripts?.prepare ?? "");
  return found ?? (isPlanned ? path.join(root, ".husky") : undefined);
}

/** The settings of a tool that writes over git's hooks. */
export function hookManager(root: string): string | undefined {
  const manifest = manifestOf(root);
  const isInManifest = "simple-git-hooks" in manifest || "husky" in manifest;
  const name = fs.readdirSync(root).find((one) => MANAGERS.test(one)) ?? (isInManifest ? "package.json" : undefined);
  return name && path.join(root, name);
}
