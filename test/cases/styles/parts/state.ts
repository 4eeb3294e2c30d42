import { append, state, sum } from "graphc";

export const S = state({ rounds: sum(), notes: append<string>() }).context<{ ask: () => Promise<string> }>();
export enum Step {
  Draft = "draft",
  Review = "review",
}
export const LIMITS = Object.freeze({ rounds: 2 });
