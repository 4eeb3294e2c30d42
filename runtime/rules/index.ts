// Holds a machine to the rules of its spec. They ride on its stepper, so a graph with none pays nothing.
import type { Rules } from "../dsl/rules.js";
import type { Machine, Stepper } from "../engine/machine.js";
import { branched, unused } from "./branches.js";
import { edited, watchApprovers } from "./changes.js";
import { checkEnd, checkStep } from "./enforce.js";
import { addStep, begin, end, markAttempt } from "./memory.js";
import { watch, watchesOf } from "./watches.js";

/** With no `rules`, it is the outermost graph around one that has some. */
export function withRules(machine: Machine, rules: object = {}): Machine {
  for (const one of watch(machine, rules as Rules)) if (!one.stepper.start) one.stepper = watching(one.stepper);
  machine.rules = {
    shapes: watchesOf(machine).map(({ key, rule }) => [key, !!rule.when, !!rule.unless].join()),
    edited: (frame, update) => edited(machine, frame, update),
    unused: (progress) => unused(machine, progress),
    branched: (frame, keys) => branched(machine, frame, keys),
  };
  return machine;
}

function watching(stepper: Stepper): Stepper {
  return {
    ...stepper,
    route(execution) {
      const { frame } = execution;
      const { exits, step, rules } = frame;
      // Routing follows a commit in the same tick, so no checkpoint has a step's writes without its records. Exits that
      // were loaded have lost their writes, and are not added even if a build without rules has left them out.
      if (step === 0) begin(execution);
      else if (execution.steps > 0 && rules?.steps === step - 1) addStep(execution);
      const check = (): void => (frame.triggers.length > 0 ? undefined : checkEnd(execution, { exits }));
      const routing = stepper.route(execution);
      return routing ? routing.then(check) : check();
    },
    admit(execution) {
      const { triggers } = execution.frame;
      stepper.admit(execution);
      if (execution.frame.tasks.length > 0) return markAttempt(execution);
      if (triggers.length > 0) checkEnd(execution, { triggers });
      end(execution);
    },
    start(execution) {
      markAttempt(execution);
      watchApprovers(execution);
      const saving = checkStep(execution) && execution.call.thread?.saveProgress();
      return saving ? saving.then(() => !execution.stopped) : true;
    },
  };
}
