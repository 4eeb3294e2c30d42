// Finds the module of a thread, and whether it opens the thread.
import type { Document } from "../../../runtime/threads/document.js";
import { UsageError } from "../../diagnostics/usage-error.js";
import { quote, suggest } from "../../diagnostics/words.js";
import type { Build } from "./build.js";
import { candidatesOf, isRelated, likenesses } from "./likeness.js";
import { tryOpening, type Trial } from "./trial.js";

/** What the user has said about whose the threads are. */
export interface Hints {
  /** The graphs of threads that record none. */
  graphs: readonly string[];
  /** Today's name of a graph, by the one that threads have recorded. */
  renamed: ReadonlyMap<string, string>;
}

export interface Judgement extends Trial {
  /** No module is its graph's. */
  isOther?: true;
  /** The graphs that it was taken to be of, if it records none. */
  takenFor?: string[];
}

export function hintsOf({ modules }: Build, graphs: readonly string[] = [], renamed: readonly string[] = []): Hints {
  const names = modules.map(({ machine }) => machine.name);
  const known = (option: string, name: string): string => {
    if (names.includes(name)) return name;
    throw new UsageError(`${option}: no module is named ${quote(name)}; ${suggest(name, names, "there are")}`);
  };
  const pairs = renamed.map((pair): [string, string] => {
    const [, old, now] = /^(.+?)=(.+)$/s.exec(pair) ?? [];
    if (!old || !now) throw new UsageError(`--renamed takes OLD=NEW, and was given ${quote(pair)}`);
    return [old, known("--renamed", now)];
  });
  return { graphs: graphs.map((name) => known("--graph", name)), renamed: new Map(pairs) };
}

function other(reason: string): Judgement {
  return { verdict: "fails", reason, isOther: true, classes: [], calls: [] };
}

export function judge(build: Build, hints: Hints, document: Document): Judgement {
  const { graph } = document.frame.layout;
  const name = graph === undefined ? undefined : (hints.renamed.get(graph) ?? graph);
  const modules = build.modules.filter(({ machine }) => name === undefined || machine.name === name);
  if (name !== undefined && modules.length === 1) return tryOpening(build, modules[0]!.machine, document);
  if (modules.length === 0)
    return other(
      `Its graph ${quote(name!)} is not among the modules; give its module, or pass --renamed or --skip-others`,
    );

  // Specs in different folders can share a name.
  const all = likenesses(modules, document.frame);
  const found = candidatesOf(all, name === undefined ? hints.graphs : []);
  const candidates = name !== undefined && found.candidates.length === 0 ? all : found.candidates;
  const doubt = name === undefined ? "It records no graph" : `Several modules are named ${quote(name)}`;
  const help = name === undefined ? "say which with --graph NAME" : "give only its own";
  if (candidates.length === 0)
    return other(`${doubt}, and is like none of the modules; pass --graph NAME or --skip-others`);

  const trials = candidates.map(({ module }) => ({ module, ...tryOpening(build, module.machine, document) }));
  const taken = name === undefined ? { takenFor: trials.map(({ module }) => module.machine.name) } : {};
  const opening = trials.find(({ verdict }) => verdict === "opens");
  const failing = trials.find(({ verdict }) => verdict !== "opens");
  const undecided = (reason: string): Judgement => ({ verdict: "undecided", reason, classes: [], calls: [] });
  if (!opening) {
    const best = trials.find(({ verdict }) => verdict === "undecided") ?? failing!;
    return { ...best, reason: `${doubt}, and was taken for one of ${best.module.file}. ${best.reason}` };
  }
  if (failing)
    return undecided(
      `${doubt}, and could be of ${opening.module.file}, which opens it, or of ${failing.module.file}, which does not; ${help}. ${failing.reason}`,
    );
  if (name === undefined && !found.isNamed && !candidates.some(isRelated))
    return undecided(
      `${doubt}. ${opening.module.file} opens it, but has too few of its nodes or fields to be sure of; ${help}`,
    );
  return { ...opening, ...taken };
}
