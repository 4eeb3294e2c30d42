// Holds what a client sends to the types that its graph's module carries.
import { START, type Machine } from "../engine/machine.js";

export type { HeldTypes } from "../engine/accepts.js";
export { readAnswer } from "./answers.js";
export { answerForm, heldForm, type Form } from "./forms.js";
export { checkHeld, checkInputSchema, readEdit, readInput, readUpdate } from "./input.js";
export type { FieldError } from "./words.js";

/** A module of an earlier release carries no types, so it must be built again. */
export function isServable(machine: Machine): boolean {
  return machine.accepts !== undefined;
}

/** Whether a node cannot write an output field, so that its tokens are not for a client. No start router can. */
export function isPrivateNode(machine: Machine, qualifiedNode: string): boolean {
  return qualifiedNode.split("/").at(-1) === START || machine.accepts?.private?.includes(qualifiedNode) === true;
}
