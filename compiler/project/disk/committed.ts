// The files as a commit holds them. Nothing is checked out or fetched.
import path from "node:path";
import { UsageError } from "../../diagnostics/usage-error.js";
import { attempt } from "../../typescript/files.js";
import type { Files } from "./dependencies.js";
import { gitFields, gitText, uncomparedIn, untrackedIn } from "./git.js";
import { repositoryOf } from "./index.js";
import { overlay } from "./overlay.js";

export interface Commit {
  files: Files;
  /** The path of each file in it. */
  paths: string[];
}

/** What `--staged` takes from the work tree is taken from there too. Nothing for the `HEAD` of a branch with no commit yet. */
export function commitAt(ref: string, cwd: string): Commit | undefined {
  if (ref === "") throw new UsageError("--against is empty; name a git ref");
  const root = repositoryOf(cwd);
  if (root === undefined) throw new UsageError("--against needs a git repository, and this folder is not in one");
  const isShallow = gitText(root, "rev-parse", "--is-shallow-repository").trim() === "true";
  const id = attempt(() => gitText(root, "rev-parse", "--verify", "--end-of-options", `${ref}^{commit}`).trim());
  if (id === undefined) {
    if (ref === "HEAD" && attempt(() => gitText(root, "symbolic-ref", "HEAD"))) return undefined;
    throw new UsageError(
      `--against ${ref}: this ${isShallow ? "shallow clone" : "repository"} has no such commit${howToGet(root, ref, isShallow)}`,
    );
  }

  const entries = gitFields(root, "ls-tree", "-r", "--full-tree", id);
  const isFile = new Map(entries.map((entry) => [entry.slice(entry.indexOf("\t") + 1), entry.startsWith("100")]));
  const changed = gitFields(root, "diff-index", "--name-only", "--no-renames", "--ignore-submodules", id, "--");
  const names = [...changed, ...untrackedIn(root), ...uncomparedIn(root)];
  const pathOf = (name: string): string => path.resolve(root, name);
  const absent = new Set(names.filter((name) => !isFile.has(name)).map(pathOf));
  const differing = new Map(names.filter((name) => isFile.get(name)).map((name) => [pathOf(name), `${id}:${name}`]));
  return {
    files: overlay(root, absent, differing),
    paths: [...isFile].flatMap(([name, is]) => (is ? pathOf(name) : [])),
  };
}

function howToGet(root: string, ref: string, isShallow: boolean): string {
  const remotes = gitText(root, "remote").split("\n").filter(Boolean);
  const [, base = "", back = ""] = /^(.*?)((?:[~^]\d*)*)$/s.exec(ref)!;
  const steps = [...back.matchAll(/([~^])(\d*)/g)].reduce(
    (all, [, sign, count]) => all + (sign === "~" && count ? +count : 1),
    0,
  );
  // The line is for a shell, so it is given only for a plain name.
  if (remotes.length === 0 || !/^\w[\w./+-]*$/.test(base) || (base === "HEAD" && !isShallow)) return "";
  const name = base.replace(/^(refs\/)?remotes\//, "");
  const named = remotes.find((one) => name.startsWith(`${one}/`));
  const remote = named ?? (remotes.includes("origin") ? "origin" : remotes[0]!);
  const fetch = `; get it with: git fetch ${isShallow ? `--depth=${steps + 1} ` : ""}${remote}`;
  if (base === "HEAD") return `; get it with: git fetch --deepen=${steps} ${remote}`;
  if (named) return `${fetch} +${name.slice(named.length + 1)}:refs/remotes/${name}`;
  if (/^[\da-f]{40,64}$/.test(base)) return `${fetch} ${base}`;
  return /^v?\d+(\.\d+)*$|^v\d/.test(base) ? `${fetch} tag ${base}` : `${fetch} ${base}:${base}`;
}
