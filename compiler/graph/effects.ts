// What a function does beside reading and writing the state. A new kind of effect is one more case of `Effect`.
import { groupBy } from "./collections.js";
import type { Body, Condition, Outcome, Span, TypeText } from "./graph.js";
import type { Edit } from "./span.js";

/** One place in a function. */
export type Effect = { span: Span } & (
  | {
      kind: "pause";
      /** It sits in a `try` whose `catch` does not rethrow. */
      caught?: boolean;
      unstable?: Unstable | undefined;
      question?: TypeText | undefined;
      answer?: TypeText | undefined;
    }
  /** A `run.call`. `isRemade`: what is unstable in its input is also used after a pause. */
  | { kind: "call"; unstable?: Unstable | undefined; isRemade?: boolean | undefined }
  /** `text` is the function that is called, in the user's words. */
  | { kind: "model"; text: string; uncounted?: Uncounted | undefined; unmetered?: Unmetered[] | undefined }
  /** A call of a function with no body, which is assumed to call no model. */
  | { kind: "foreign"; text: string }
);

/** Why some model calls have no number, and the code that it is due to. */
export interface Uncounted {
  cause:
    | "loop"
    | "stop-when"
    | "batch"
    | "callback"
    | "tool"
    | "recursion"
    | "handed"
    | "unknown-make"
    | "not-followed"
    | "input-schema";
  span: Span;
}

/** Why the meter does not see some model calls, or may not. */
export interface Unmetered {
  /**
   * `bare`: the model has not passed through `inRun`, and `unknown`: it is not known to have. `spend` and `wrapper`: one
   * `run.spend`, or one request to a model that wraps others, stands for several calls. `library`: the graph runs under
   * another library. `version`: `inRun` does not take this version's models. `input-schema`: they come before
   * the meter opens.
   */
  cause: "bare" | "unknown" | "spend" | "wrapper" | "library" | "version" | "input-schema";
  span: Span;
  /** They pass the model through `inRun`. */
  edits?: Edit[] | undefined;
}

/** What a replay makes again, though a question or a call's input shows it and the code after the pause uses it, or may. */
export interface Unstable {
  made: Span;
  text: string;
  used: Span | undefined;
  /** Every call whose result the question shows. */
  shown?: Span[] | undefined;
}

/** How often an effect happens on some paths through a function. */
export interface EffectCount {
  kind: Effect["kind"];
  /** For a call, one of the `ids` of a `Callee`. */
  callee?: number | undefined;
  most: number;
  /** It happens whenever its outcome does. */
  sure?: boolean;
  /** They come after a pause, so only a visit that is resumed makes them. */
  afterPause?: boolean;
  /** The callees that are sure to have returned before them, and by the end of their branch. */
  afterCalls?: readonly number[];
  branchCalls?: readonly number[];
  when: Condition;
  /** The counts of two branches are never on one path. */
  branch: number;
}

export const SURE_PAUSE: EffectCount = { kind: "pause", most: 1, sure: true, when: true, branch: 0 };

export function effectsOf<Kind extends Effect["kind"]>({ effects }: Body, kind: Kind): (Effect & { kind: Kind })[] {
  return effects.filter((effect): effect is Effect & { kind: Kind } => effect.kind === kind);
}

export function hasPause(body: Body | undefined): boolean {
  return body?.effects.some(({ kind }) => kind === "pause") === true;
}

export function isSureToPause({ effects }: Outcome): boolean {
  return effects.some(({ kind, sure }) => kind === "pause" && sure);
}

/** The counts of each branch. With none, there is one branch on which nothing happens. */
export function byBranch(counts: readonly EffectCount[]): EffectCount[][] {
  return counts.length > 0 ? [...groupBy(counts, ({ branch }) => branch).values()] : [[]];
}

/** The counts of two functions that both run. */
export function inTurn(first: readonly EffectCount[], second: readonly EffectCount[]): EffectCount[] {
  const pairs = byBranch(first).flatMap((one) => byBranch(second).map((other) => [...one, ...other]));
  return pairs.flatMap((counts, branch) => counts.map((count) => ({ ...count, branch })));
}
