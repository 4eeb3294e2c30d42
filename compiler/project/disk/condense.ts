// The same dependencies on the work tree as fewer queries, since each costs a call to the file system in every run.
import fs from "node:fs";
import path from "node:path";
import { groupBy } from "../../graph/collections.js";
import { attempt, upFrom } from "../../typescript/files.js";
import { ask, WORK_TREE, type Dependency } from "./dependencies.js";

/** A link to nothing does not count as absent: its target can appear while its folder stays the same. */
function isAbsent(at: string): boolean {
  return attempt(() => fs.lstatSync(at, { throwIfNoEntry: false }) === undefined) ?? false;
}

/** A folder's stamp changes when a name is added to it, so one stamp answers for all that it lacks. */
function gatherMissing(missing: readonly Dependency[]): Dependency[] {
  const paths = new Set(missing.map(([, at]) => at));
  return [...groupBy(missing, ([, at]) => path.dirname(at))].flatMap(([folder, group]): Dependency[] => {
    if (paths.has(folder) && !group.some(([, at]) => at === folder)) return [];
    const stamp = group.length > 1 ? WORK_TREE.stamp(folder) : undefined;
    if (stamp === undefined || !group.every(([, at]) => isAbsent(at))) return group;
    return [["lacks", folder, group.map(([, at]) => path.basename(at)).join("/"), stamp]];
  });
}

/** It answers for a listing too, unless a link in it could come to point at something else. */
function stampListing(dependency: Dependency): Dependency {
  const [query, folder, answer] = dependency;
  if (query !== "list" && query !== "declarations") return dependency;
  const stamp = WORK_TREE.stamp(folder);
  const entries = attempt(() => fs.readdirSync(folder, { withFileTypes: true }));
  const isPlain = entries?.every((entry) => !entry.isSymbolicLink());
  const isSettled = stamp && isPlain && ask(WORK_TREE, query, folder).answer === answer;
  return isSettled ? [query, folder, answer, stamp] : dependency;
}

/** TypeScript asks where each file of a package leads. For one that is no link, its folder's answer will do. */
function byFolder(dependency: Dependency): Dependency {
  const [query, at, answer] = dependency;
  if (query !== "real" || at !== answer || !/[\\/]node_modules[\\/].*\.d\.[cm]?ts$/.test(at)) return dependency;
  return [query, path.dirname(at), path.dirname(at)];
}

export function condense(given: readonly Dependency[]): Dependency[] {
  const all = given.map(byFolder);
  const dependencies = [...new Map(all.map((dependency) => [dependency.slice(0, 3).join("\0"), dependency])).values()];
  // A file that can be read is a file, and what is above it is a folder.
  const read = dependencies.filter(([query, , answer]) => query === "content" && answer[0] !== "!").map(([, at]) => at);
  const folders = [...new Set(read.map((file) => path.dirname(file)))].flatMap(upFrom);
  const implied = new Set([...read.map((at) => `file ${at}`), ...folders.map((at) => `folder ${at}`)]);
  const isMissing = ([query, , answer]: Dependency): boolean => query === "kind" && answer === "";
  const rest = dependencies.filter(
    (dependency) =>
      !isMissing(dependency) && !(dependency[0] === "kind" && implied.has(`${dependency[2]} ${dependency[1]}`)),
  );
  return [...rest.map(stampListing), ...gatherMissing(dependencies.filter(isMissing))];
}
