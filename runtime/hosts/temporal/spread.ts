// The `perform` of a step on Temporal. The engine's loop routes, admits and commits as ever, and where it would run a
// node, this gives the task a number and parks the graph. A later turn loads the frame with the results in it.
import { Execution } from "../../engine/execution.js";
import type { Frame, Task } from "../../engine/frame.js";
import { enforceBounds } from "../../engine/visits.js";
import type { Machine } from "../../engine/machine.js";
import type { GraphError } from "../../dsl/errors.js";
import { performTask, refuseConflicts } from "../../engine/features/parallel.js";
import type { Known } from "./graphs.js";
import type { Stand } from "./ledger.js";

/** A step that has begun. */
export interface Step {
  stand: Stand;
  /** Tells this step of its frame from the next. */
  tasks: Task[];
  /** In a step that has begun in this turn, the index of each task that has got a number. */
  places?: number[];
  failure?: GraphError | undefined;
}

const UNBOUNDED = { steps: null, visits: {} };

export class Spread {
  readonly steps = new Map<Frame, Step>();
  /** How many tasks of the call have a number. */
  count: number;
  /** Resolves when every graph of the call waits for tasks. */
  readonly parked: Promise<void>;
  private readonly graph: Known;
  private readonly onParked = new Map<string, () => void>();

  constructor(graph: Known, count: number) {
    this.graph = graph;
    this.count = count;
    this.parked = this.parking([]);
  }

  /** The loop sees a step once in each turn, so the bounds are held here, where that is known. */
  readonly adapt = (machine: Machine): Machine => ({
    ...machine,
    bounds: UNBOUNDED,
    stepper: { ...machine.stepper, perform: (execution) => this.perform(execution, machine) },
  });

  /** The steps that are under way in a frame and the subgraphs in it. */
  within(frame: Frame): Step[] {
    const step = this.steps.get(frame);
    if (step?.tasks !== frame.tasks) return [];
    const inner = frame.tasks.flatMap(({ status, children = [] }) => (status === "pending" ? children : []));
    return [step, ...inner.flatMap((child) => this.within(child))];
  }

  private parking(path: readonly string[]): Promise<void> {
    return new Promise((resolve) => this.onParked.set(JSON.stringify(path), resolve));
  }

  private async perform(execution: Execution, machine: Machine): Promise<void> {
    const { frame, path } = execution;
    const last = this.steps.get(frame);
    const { stand, failure } = last?.tasks === frame.tasks ? last : this.begin(execution, machine, last?.stand);
    if (failure) throw execution.own(failure);
    const graphs = frame.tasks.filter(({ status, node }) => status === "pending" && this.graph.spreads(path, node));
    await Promise.all(
      graphs.map((task) => Promise.race([this.parking([...path, task.node]), performTask(execution, task)])),
    );
    if (execution.stopped) return;
    if (stand.from === stand.to && !graphs.some(({ status }) => status === "pending")) {
      // The loop would take a task with no result for one that wrote nothing.
      const lost = frame.tasks.find(({ status }) => status === "pending");
      if (lost) throw execution.error("storage", lost.node, "has no result in the database; go on with invoke(null)");
      return refuseConflicts(execution);
    }
    this.onParked.get(JSON.stringify(path))!();
    // The loop of this turn goes no further.
    await new Promise(() => {});
  }

  private begin({ frame, call, parent, path }: Execution, machine: Machine, last: Stand | undefined): Step {
    const bounded = new Execution(machine, frame, call, parent, path);
    const left = new Map(last?.left);
    for (const [node, visits] of left) bounded.meter(node).left = visits;
    const steps = (last?.steps ?? 0) + 1;
    enforceBounds(bounded, steps);
    for (const { node } of frame.tasks)
      if (bounded.meter(node).left < Infinity) left.set(node, bounded.meter(node).left);

    const places = frame.tasks.flatMap(({ status, node }, place) =>
      status === "pending" && !this.graph.spreads(path, node) ? place : [],
    );
    const stand = { path, steps, left: [...left], from: this.count, to: (this.count += places.length) };
    const step = { stand, tasks: frame.tasks, places };
    this.steps.set(frame, step);
    return step;
  }
}
