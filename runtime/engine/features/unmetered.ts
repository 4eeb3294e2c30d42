// A module that cannot see its model calls refuses the options that need them seen.
import { invalidInput, show } from "../../dsl/errors.js";
import type { UsageOptions } from "../../dsl/usage.js";
import type { Machine } from "../machine.js";
import type { Meter } from "../meter.js";

/** `problem` follows the module's name. */
export function refuseMetering(
  { name }: Machine,
  { budget, onUsage }: UsageOptions,
  problem: string,
  remedy: string,
): void {
  const option = budget ? "budget" : onUsage && "onUsage";
  if (option) throw invalidInput(`The module of ${show(name)} ${problem} and so cannot serve ${option}; ${remedy}`);
}

/** For a graph with no model in sight, whose functions could hide one. A graph that calls no such function needs nothing. */
export const unmetered: Meter = {
  check: (machine, options) =>
    refuseMetering(machine, options, "has no meter", "add budget: {} to the spec and run graphc build"),
};
