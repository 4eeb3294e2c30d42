// What following one function has cost so far. Past a budget the evaluator gives up precision, and only where the cost
// arose: a hard loop has its guards blurred and its numbers forgotten, and the code around it stays exact.
import type { ts } from "../../typescript/index.js";
import { TooComplex, type Guards } from "./guards.js";

/** Operations on guards. */
const OPERATIONS = {
  loop: 6000,
  forEachInnerLoop: 2000,
  exact: 400_000,
  inDraft: 20_000,
  keepingTests: 1_200_000,
  most: 2_000_000,
};
/** Statements and expressions. */
const STEPS = { unrolled: 20_000, repeatedCalls: 100_000, most: 300_000 };

interface Loop {
  node: ts.Node;
  variable: number;
  /** What had been spent when it began, with what the hard loops inside it have spent since. */
  operations: number;
  steps: number;
}

export class Effort {
  steps = 0;
  /** Precision was given up outside any loop. */
  isRough = false;
  /** It will be followed again, so precision is worth little this time. */
  isDraft = false;
  private readonly guards: Guards;
  private readonly start: Pick<Loop, "variable" | "operations">;
  private readonly loops: Loop[] = [];
  private readonly hard = new Set<ts.Node>();
  private readonly followed = new Map<ts.Node, Set<string>>();
  /** The shape of a graph is read exactly or not at all. */
  private readonly isExact: boolean;

  constructor(guards: Guards, isExact: boolean) {
    this.guards = guards;
    this.isExact = isExact;
    this.start = { variable: guards.nextVariable, operations: guards.spent };
  }

  get fuel(): number {
    return this.isExact ? OPERATIONS.exact : OPERATIONS.most;
  }

  tick(): void {
    if (++this.steps > STEPS.most) throw new TooComplex();
  }

  inLoop<T>(node: ts.Node, work: () => T): T {
    const { guards, loops } = this;
    const loop = { node, variable: guards.nextVariable, operations: guards.spent, steps: this.steps };
    loops.push(loop);
    try {
      return work();
    } finally {
      loops.pop();
      if (this.hard.has(node)) for (const outer of loops) outer.operations += guards.spent - loop.operations;
    }
  }

  /** The first variable of the innermost code that is over its budget, and of each loop around it. */
  hardSince(hasFailed = false): number[] {
    const { guards, loops, hard, start } = this;
    if (this.isExact) return [];
    // An outer loop has spent all that an inner one has, and must not be the first to be blamed for it.
    const isOver = ({ node, operations }: Loop, depth: number): boolean =>
      hard.has(node) ||
      guards.spent - operations > OPERATIONS.loop + OPERATIONS.forEachInnerLoop * (loops.length - 1 - depth);
    const around = loops.slice(0, loops.findLastIndex(isOver) + 1).reverse();
    if (around[0]) hard.add(around[0].node);
    this.isRough ||=
      hasFailed || guards.spent - start.operations > (this.isDraft ? OPERATIONS.inDraft : OPERATIONS.exact);
    return [...around.map(({ variable }) => variable), ...(this.isRough ? [this.roughSince!] : [])];
  }

  /**
   * The first variable to forget, once the function is over its budget. When its fuel runs low, tests of the state that
   * earlier code has made go too, since to give the function up would lose far more.
   */
  get roughSince(): number | undefined {
    if (!this.isRough) return undefined;
    return this.guards.spent - this.start.operations > OPERATIONS.keepingTests ? 0 : this.start.variable;
  }

  isHard(loop: ts.Node): boolean {
    return this.hard.has(loop);
  }

  /** Whether the loops that are being followed still go item by item. */
  get unrolls(): boolean {
    return this.isExact || this.steps - (this.loops[0]?.steps ?? this.steps) <= STEPS.unrolled;
  }

  get isInLoop(): boolean {
    return this.loops.length > 0;
  }

  get isInHardLoop(): boolean {
    return !this.unrolls || this.loops.some(({ node }) => this.hard.has(node));
  }

  /** Whether a call can be left out, since time is short and one with the same `kindsOfArguments` has been followed. */
  skips(fn: ts.Node, kindsOfArguments: () => string): boolean {
    if (this.isExact || this.steps <= STEPS.repeatedCalls) return false;
    const seen = this.followed.get(fn) ?? new Set();
    this.followed.set(fn, seen);
    const isRepeated = seen.size === seen.add(kindsOfArguments()).size;
    this.isRough ||= isRepeated;
    return isRepeated;
  }
}
