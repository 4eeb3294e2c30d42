import { END, type StateOf, type UpdateOf } from "graphc";
import { LIMITS, S, Step } from "./state.js";

export const draft = S.node(async (_s, { context }) => ({ notes: [await context.ask()] }));
export async function review(_s: StateOf<typeof S>): Promise<UpdateOf<typeof S>> {
  return { rounds: 1 };
}
export const next = S.router((s) => (s.rounds < LIMITS.rounds ? Step.Draft : END));
