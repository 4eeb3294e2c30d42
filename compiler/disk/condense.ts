// The same facts about the work tree in fewer words, since each costs a call to the file system in every run.
import fs from "node:fs";
import path from "node:path";
import { groupBy } from "../collections.js";
import { WORK_TREE, type Fact } from "./facts.js";

/** A link to nothing does not count as absent: its target can appear while its folder stays the same. */
function isAbsent(at: string): boolean {
  try {
    return fs.lstatSync(at, { throwIfNoEntry: false }) === undefined;
  } catch {
    return false;
  }
}

export function condense(all: readonly Fact[]): Fact[] {
  const facts = [...new Map(all.map((fact) => [fact.slice(0, 3).join("\0"), fact])).values()];
  const read = new Set(
    facts.filter(([question, , answer]) => question === "content" && answer[0] !== "!").map(([, at]) => at),
  );
  const missing = new Set(facts.filter(([question, , answer]) => question === "kind" && answer === ""));
  const missingPaths = new Set([...missing].map(([, at]) => at));
  const rest = facts.filter(
    (fact) => !missing.has(fact) && !(fact[0] === "kind" && fact[2] === "file" && read.has(fact[1])),
  );

  // A folder's stamp changes when a name is added to it, so one stamp answers for all that it lacks.
  const lacks = [...groupBy([...missing], ([, at]) => path.dirname(at))].flatMap(([folder, group]): Fact[] => {
    if (missingPaths.has(folder) && !group.some(([, at]) => at === folder)) return [];
    const stamp = group.length > 1 ? WORK_TREE.stamp(folder) : undefined;
    if (stamp === undefined || !group.every(([, at]) => isAbsent(at))) return group;
    return [["lacks", folder, group.map(([, at]) => path.basename(at)).join("/"), stamp]];
  });
  return [...rest, ...lacks];
}
