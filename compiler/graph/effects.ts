// What a function does beside reading and writing the state. A new kind of effect is one more case of `Effect`.
import type { Body, Condition, Outcome, Span, TypeText } from "./graph.js";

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
);

/** What a replay makes again, though a question or a call's input shows it and the code after the pause uses it, or may. */
export interface Unstable {
  made: Span;
  text: string;
  used: Span | undefined;
}

/** How often an effect happens on some paths through a function. */
export interface EffectCount {
  kind: Effect["kind"];
  /** For a call, one of the `ids` of a `Callee`. */
  callee?: number | undefined;
  most: number;
  /** It happens whenever its outcome does. */
  sure?: boolean;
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
