// An adapter is shown each attempt at a node, and no router. So this steps in between the engine and a machine.
import type { Attempt } from "../../../engine/attempt.js";
import type { Callee } from "../../../engine/features/subgraph.js";
import type { Machine, MachineFactory } from "../../../engine/machine.js";
import { metered } from "./scope.js";

const machines = new WeakSet<Machine>();
const factories = new WeakMap<MachineFactory, MachineFactory>();

/** Has the routers of a graph, and of every graph inside it, meter their model calls. */
export function meterRouters(machine: Machine): Machine {
  if (machines.has(machine)) return machine;
  machines.add(machine);
  Object.values(machine.subgraphs ?? {}).forEach(meterRouters);
  const step = machine.step.bind(machine);
  machine.step = ((node, phase, s, run, given) => {
    if (phase === "edge" || phase === "onError") return metered(run as Attempt, () => step(node, phase, s, run));
    const answer = step(node, phase, s, run, given);
    return phase === "callees" ? (answer as Callee[] | undefined)?.map(withRouters) : answer;
  }) as Machine["step"];
  return machine;
}

/** The engine knows a callee by its factory, so each has one stand-in. */
function withRouters(callee: Callee): Callee {
  const { machine: factory } = callee;
  if (!factories.has(factory)) factories.set(factory, (spec) => meterRouters(factory(spec)));
  return { ...callee, machine: factories.get(factory)! };
}
