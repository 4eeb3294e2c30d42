// Holds a machine to the rules of its spec. They ride on its stepper, so a graph with none pays nothing.
import type { Rules } from "../dsl/rules.js";
import type { Execution } from "../engine/execution.js";
import type { Task } from "../engine/frame.js";
import type { Machine, Stepper } from "../engine/machine.js";
import { checkStep, debtOf } from "./enforce.js";
import { addStep, begin, end, markAttempt } from "./memory.js";
import { branched, edited } from "./revoke.js";
import { watch, watchesOf } from "./watches.js";

/** With no `rules`, it is the outermost graph around one that has some. */
export function withRules(machine: Machine, rules: object = {}): Machine {
  for (const one of watch(machine, rules as Rules)) if (!one.stepper.start) one.stepper = watching(one.stepper);
  machine.rules = {
    keys: watchesOf(machine).map(({ key }) => key),
    edited: (frame, update) => edited(machine, frame, update),
    branched: (frame, started) => branched(machine, frame, started),
  };
  return machine;
}

/** A run that may not end is put back to where it stood, so that its thread has failed and is not done. */
function refuseDebt(execution: Execution, list: "exits" | "triggers", before: Task[]): void {
  const debt = before.length > 0 && debtOf(execution);
  if (!debt) return;
  execution.frame[list] = before;
  throw debt;
}

function watching(stepper: Stepper): Stepper {
  return {
    ...stepper,
    route(execution) {
      const { frame } = execution;
      const { exits, step, rules } = frame;
      // Routing follows a commit in the same tick, so no checkpoint has a step's writes without its records.
      if (step === 0 && !rules) begin(execution);
      else if (rules?.steps === step - 1) addStep(execution);
      const check = (): void => (frame.triggers.length > 0 ? undefined : refuseDebt(execution, "exits", exits));
      const routing = stepper.route(execution);
      return routing ? routing.then(check) : check();
    },
    admit(execution) {
      const { triggers } = execution.frame;
      stepper.admit(execution);
      if (execution.frame.tasks.length > 0) return markAttempt(execution);
      refuseDebt(execution, "triggers", triggers);
      end(execution);
    },
    start(execution) {
      markAttempt(execution);
      const saving = checkStep(execution) && execution.call.thread?.saveProgress();
      return saving ? saving.then(() => !execution.stopped) : true;
    },
  };
}
