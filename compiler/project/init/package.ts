// Gives a project's package.json the scripts, and graphc itself.
import fs from "node:fs";
import path from "node:path";
import { upFrom } from "../../typescript/files.js";
import { UsageError } from "../../diagnostics/usage-error.js";
import { reasonOf } from "../../diagnostics/file-errors.js";
import { OWN_MANIFEST } from "../toolchain.js";
import { withEntry } from "./manifest.js";
import type { Setup } from "./setup.js";

const SCRIPTS = {
  "graphc:build": "graphc build",
  "graphc:check": "graphc build --check",
  "graphc:watch": "graphc build --watch",
};

const MANAGERS = { "package-lock.json": "npm", "pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn", "bun.lock": "bun" };

const SECTIONS = ["scripts", "dependencies", "devDependencies"] as const;

type Manifest = { name?: unknown } & Partial<Record<(typeof SECTIONS)[number], Record<string, string>>>;

function isObject(value: unknown): boolean {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function readManifest(file: string): { text: string; manifest: Manifest } {
  try {
    const bytes = fs.readFileSync(file);
    const text = bytes.toString();
    if (!Buffer.from(text).equals(bytes)) throw new Error("it is not UTF-8 text");
    const manifest = JSON.parse(text.replace(/^\uFEFF/, "")) as Manifest;
    if (!isObject(manifest)) throw new Error("it is not a JSON object");
    const odd = SECTIONS.find((name) => name in manifest && !isObject(manifest[name]));
    if (odd) throw new Error(`its "${odd}" is not an object`);
    return { text, manifest };
  } catch (error) {
    throw new UsageError(`package.json cannot be read: ${reasonOf(error)}`);
  }
}

/** Where to install this copy from. A bare name would fetch a stranger's package, since graphc is on no registry. */
function ownSource(): string {
  const root = path.dirname(OWN_MANIFEST);
  // `npx` installs into a folder that does not last, whose package.json says what was asked for.
  const host = path.resolve(root, "../..");
  if (path.basename(path.dirname(host)) !== "_npx") return `file:${root}`;
  const asked = readManifest(path.join(host, "package.json")).manifest.dependencies?.graphc ?? "";
  if (asked.startsWith("file:")) return `file:${path.resolve(host, asked.slice("file:".length))}`;
  return asked.includes(":") ? asked : `file:${root}`;
}

export function hasGraphc(cwd: string): boolean {
  return upFrom(cwd).some((folder) => fs.existsSync(path.join(folder, "node_modules/graphc")));
}

/** The package manager whose lock file is nearest. */
export function managerOf(cwd: string): string {
  const locks = upFrom(cwd).flatMap((folder) =>
    Object.entries(MANAGERS).filter(([lock]) => fs.existsSync(path.join(folder, lock))),
  );
  return locks[0]?.[1] ?? "npm";
}

/** Whether an install in an empty folder has made the package.json, so that there is no code for its `type` to change. */
function isBare(cwd: string, manifest: Manifest): boolean {
  const isOfInstall = (name: string): boolean =>
    ["package.json", "node_modules", ".git", ".gitignore", "pnpm-workspace.yaml"].includes(name) ||
    Object.hasOwn(MANAGERS, name) ||
    /\.(tgz|md)$/.test(name);
  const keys = Object.keys(manifest);
  return (
    keys.length > 0 &&
    keys.every((key) => ["dependencies", "devDependencies"].includes(key)) &&
    fs.readdirSync(cwd).every(isOfInstall)
  );
}

export function addToPackage(setup: Setup): void {
  const file = path.join(setup.cwd, "package.json");
  const isNew = !fs.existsSync(file);
  const { text, manifest } = isNew
    ? { text: '{\n  "private": true,\n  "type": "module"\n}\n', manifest: {} as Manifest }
    : readManifest(file);
  const entries = Object.entries(SCRIPTS)
    .filter(([name]) => manifest.scripts?.[name] === undefined)
    .map(([name, command]): [string, string, string] => ["scripts", name, command]);
  const isListed = (manifest.dependencies?.graphc ?? manifest.devDependencies?.graphc) !== undefined;
  // Generated modules import the runtime, so it is no mere development dependency.
  if (!isListed && !hasGraphc(setup.cwd) && manifest.name !== "graphc")
    entries.push(["dependencies", "graphc", ownSource()]);

  const getsType = isBare(setup.cwd, manifest);
  const typed = getsType ? text.replace(/\{(\s*)/, '{$1"type": "module",$1') : text;
  const extended = entries.reduce((sofar, entry) => withEntry(sofar, ...entry), typed);
  const added = [...(getsType ? ['"type": "module"'] : []), ...entries.map(([, name]) => name)];
  if (isNew) setup.create(file, extended);
  else if (added.length > 0) setup.extend(file, extended, added.join(", "));
  else setup.keep(file);
}
