// The same facts about the work tree in fewer words, since each costs a call to the file system in every run.
import fs from "node:fs";
import path from "node:path";
import { groupBy } from "../../graph/collections.js";
import { ask, WORK_TREE, type Fact } from "./facts.js";
import { upFrom } from "./index.js";

/** A link to nothing does not count as absent: its target can appear while its folder stays the same. */
function isAbsent(at: string): boolean {
  try {
    return fs.lstatSync(at, { throwIfNoEntry: false }) === undefined;
  } catch {
    return false;
  }
}

/** A folder's stamp changes when a name is added to it, so one stamp answers for all that it lacks. */
function gatherMissing(missing: readonly Fact[]): Fact[] {
  const paths = new Set(missing.map(([, at]) => at));
  return [...groupBy(missing, ([, at]) => path.dirname(at))].flatMap(([folder, group]): Fact[] => {
    if (paths.has(folder) && !group.some(([, at]) => at === folder)) return [];
    const stamp = group.length > 1 ? WORK_TREE.stamp(folder) : undefined;
    if (stamp === undefined || !group.every(([, at]) => isAbsent(at))) return group;
    return [["lacks", folder, group.map(([, at]) => path.basename(at)).join("/"), stamp]];
  });
}

/** It answers for a listing too, unless a link in it could come to point at something else. */
function stampListing(fact: Fact): Fact {
  const [question, folder, answer] = fact;
  if (question !== "list" && question !== "declarations") return fact;
  const stamp = WORK_TREE.stamp(folder);
  try {
    const hasLink = fs.readdirSync(folder, { withFileTypes: true }).some((entry) => entry.isSymbolicLink());
    if (stamp && !hasLink && ask(WORK_TREE, question, folder).answer === answer)
      return [question, folder, answer, stamp];
  } catch {
    // Then it is listed in every run.
  }
  return fact;
}

export function condense(all: readonly Fact[]): Fact[] {
  const facts = [...new Map(all.map((fact) => [fact.slice(0, 3).join("\0"), fact])).values()];
  // A file that can be read is a file, and what is above it is a folder.
  const read = facts.filter(([question, , answer]) => question === "content" && answer[0] !== "!").map(([, at]) => at);
  const folders = [...new Set(read.map((file) => path.dirname(file)))].flatMap(upFrom);
  const implied = new Set([...read.map((at) => `file ${at}`), ...folders.map((at) => `folder ${at}`)]);
  const isMissing = ([question, , answer]: Fact): boolean => question === "kind" && answer === "";
  const rest = facts.filter(
    (fact) => !isMissing(fact) && !(fact[0] === "kind" && implied.has(`${fact[2]} ${fact[1]}`)),
  );
  return [...rest.map(stampListing), ...gatherMissing(facts.filter(isMissing))];
}
