import { GraphError } from "../dsl/errors.js";
import { apply } from "../engine/commit.js";
import type { Frame } from "../engine/frame.js";
import type { Machine, Values } from "../engine/machine.js";
import { fitState, fitUpdate, isOlder } from "./migrate.js";
import { folded, isFoldable } from "./writes.js";

/** The state that a dropped run leaves, with what its finished tool calls wrote. `saved` is used up. */
export function salvagedState(machine: Machine, saved: Frame, discards: boolean): Values {
  const adapter = machine.adapter!;
  if (!isOlder(machine, saved)) {
    const fitted = { ...saved };
    fitState(machine, fitted);
    return adapter.salvage!(machine, { ...saved, state: fitted.state });
  }
  // The writes are of the old types, so they go into the old state, and are converted with it.
  const kinds = new Map(saved.layout!.fields);
  const later: Values[] = [];
  const earlier: Machine = {
    ...machine,
    fields: Object.fromEntries(kinds) as Machine["fields"],
    reduce(s, field, write, copies) {
      const kind = kinds.get(field);
      if (isFoldable(kind)) return folded(kind, s[field], write);
      if (kind === "messages" && machine.fields[field] === kind) return machine.reduce(s, field, write, copies);
      // The old reducer is gone.
      later.push({ [field]: write });
      return s[field];
    },
  };
  saved.state = adapter.salvage!(earlier, saved);
  const fitting = fitState(machine, saved);
  for (const update of later) {
    try {
      const next = { ...saved.state };
      apply(machine, next, fitUpdate(fitting, update));
      saved.state = next;
    } catch (error) {
      // A write that its reducer refuses is dropped, as it is with no migration.
      if (!discards && error instanceof GraphError) throw error;
    }
  }
  return saved.state;
}
