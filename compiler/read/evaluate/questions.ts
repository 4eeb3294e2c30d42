// The questions of a node, and whether an answer may hold for one that has come out a little differently. It may not if
// what varies in the question is used afterwards, or decides which question is asked.
import { memo } from "../../graph/collections.js";
import type { ts } from "../../typescript/index.js";
import type { Evaluator } from "./evaluator.js";
import { NEVER, type Guard } from "./guards.js";
import { isStateTool } from "./replay-syntax.js";
import { overlap } from "./settings.js";
import type { Origin } from "./values.js";

export interface UnstableSites {
  made: ts.Node;
  /** Absent where no use was found, and none can be ruled out. */
  used?: ts.Node;
}

/** The input of a `run.call` counts as a question, since the graph may ask about it. */
interface Question {
  pause: ts.Node;
  guard: Guard;
  shown: Origin[];
  isCall: boolean;
  tool: ts.Node | undefined;
}

/** A node or a tool. Each call of a tool keeps its own answers, so its questions cannot mix with those of another. */
interface Task {
  /** The calls of `interrupt` and of `run.call`, each time that they are reached. */
  pauses: ts.Node[];
  isRepeated: boolean;
  /** Something that varies has decided which code runs; and a question has come after that. */
  hasBranched: boolean;
  isSteered: boolean;
  isConcurrent: boolean;
  /** Something that varies has shaped a value in a way that is not traced. */
  hasLostTrack: boolean;
}

export class Questions {
  /** The `run.call`s with an input that is made again, and is used after a pause. */
  readonly remade = new Set<ts.Node>();
  private readonly ev: Evaluator;
  private readonly varying: Question[] = [];
  /** By the call of `interrupt` or of `run.call`. */
  private readonly unstable = new Map<ts.Node, UnstableSites>();
  private readonly asking = new Set<Task>();
  private readonly taskOf = memo((_tool: ts.Node | undefined): Task => ({
    pauses: [],
    isRepeated: false,
    hasBranched: false,
    isSteered: false,
    isConcurrent: false,
    hasLostTrack: false,
  }));
  /** No call's result was seen to be shown and used, but an answer may be misused all the same. */
  private isInDoubt = false;

  constructor(ev: Evaluator) {
    this.ev = ev;
  }

  /** Whether any so far shows what may vary. */
  get mayVary(): boolean {
    return this.varying.length > 0;
  }

  /** Whether they vary, and only in ways that cannot change what an answer is used for. */
  get varyHarmlessly(): boolean {
    const varies = this.varying.some(({ shown }) => shown.some(({ setting }) => !setting?.isSteady));
    return varies && this.unstable.size === 0 && !this.isInDoubt && ![...this.asking].some(mayMix);
  }

  /** Why a question may come out differently, in a node whose answers are not matched by order. */
  unstableAt(site: ts.Node): UnstableSites | undefined {
    const made = this.shownAt(site).find(({ isLikely }) => isLikely)?.site;
    return this.unstable.get(site) ?? (made && this.unstable.size === 0 ? { made } : undefined);
  }

  shownAt(site: ts.Node): Origin[] {
    return this.varying.flatMap(({ pause, shown }) => (pause === site ? shown : []));
  }

  /** Notes something of the node or the tool that is running. */
  note(fact: "hasBranched" | "isConcurrent" | "hasLostTrack"): void {
    this.taskOf(this.tool)[fact] = true;
  }

  /** `isSteered`: something that varies decides whether this question is reached. */
  add(
    pause: ts.Node,
    origins: readonly Origin[],
    { isCall, isSteered }: { isCall: boolean; isSteered: boolean },
  ): void {
    const { tool } = this;
    const { guard, repetitions } = this.ev.now;
    const shown = origins.filter(({ isHanded }) => !isHanded);
    if (shown.length > 0) this.varying.push({ pause, guard, shown, isCall, tool });
    this.isInDoubt ||= shown.length < origins.length;
    const task = this.taskOf(tool);
    // A tool is followed as a loop is, but its next lap is another call.
    const loops = repetitions.filter(({ once }) => !once);
    if (tool && loops.shift()?.widening && task.pauses.includes(pause) && loops.length === 0) return;
    this.asking.add(task);
    task.pauses.push(pause);
    task.isRepeated ||= loops.length > 0;
    task.isSteered ||= isSteered || task.hasBranched;
    this.isInDoubt ||= task.hasLostTrack || this.taskOf(undefined).hasLostTrack;
  }

  /** Notes a use of a value. `originsOn` gives its origins on some of the paths. */
  use(used: ts.Node, originsOn: (paths: Guard) => Origin[]): void {
    const { unstable, remade, tool: user } = this;
    const { guards, now } = this.ev;
    for (const { pause, guard, shown, isCall, tool } of this.varying) {
      if ((isCall ? remade : unstable).has(pause) || (tool && user && tool !== user)) continue;
      const here = guards.and(guard, now.guard);
      if (here === NEVER) continue;
      const both = originsOn(here).filter((one) => shown.some((other) => overlap(one, other)));
      const origin = both.find((one) => !one.setting);
      this.isInDoubt ||= both.length > 0;
      if (origin) unstable.set(pause, { made: origin.site, used });
      if (origin && isCall && guards.and(here, now.paused) !== NEVER) remade.add(pause);
    }
  }

  private get tool(): ts.Node | undefined {
    return this.ev.now.stack.find(isStateTool);
  }
}

/** Whether one question may come in the place of another. */
function mayMix({ pauses, isRepeated, hasBranched, isSteered, isConcurrent }: Task): boolean {
  return (pauses.length > 1 || isRepeated) && (isSteered || isConcurrent || (isRepeated && hasBranched));
}
