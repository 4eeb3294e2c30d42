// What a client sees of threads, runs and events: the graph's `output` fields, and the codes of errors.
import { isPrivateNode } from "../../accepts/index.js";
import { pick } from "../../engine/input.js";
import type { Machine, Values } from "../../engine/machine.js";
import type { RunEvent } from "../../runs/events.js";
import type { RunInfo } from "../../runs/info.js";
import type { Snapshot } from "../../threads/graph.js";
import type { PendingWrite } from "./pending.js";

export interface ErrorView {
  /** A `GraphError`'s, or `crashed`. */
  code: string;
  node?: string | undefined;
  /** Only on a server that trusts its clients. */
  message?: string | undefined;
}

export type RunView = Omit<RunInfo, "error"> & { error: ErrorView | undefined };
export type StateView = Omit<Snapshot, "values" | "error" | "usage"> & { values: Values; error: ErrorView | undefined };
export type EventView =
  Exclude<RunEvent, { type: "ended" }> | (Omit<Extract<RunEvent, { type: "ended" }>, "run"> & { run: RunView });

export class Views {
  private readonly machine: Machine;
  private readonly isTrusting: boolean;

  constructor(machine: Machine, isTrusting: boolean) {
    this.machine = machine;
    this.isTrusting = isTrusting;
  }

  run(run: RunInfo): RunView {
    const error = this.error(run.error);
    return { ...run, error: run.status === "crashed" ? { ...error, code: "crashed" } : error };
  }

  state(snapshot: Snapshot): StateView {
    const { usage: _usage, ...rest } = snapshot;
    const values = this.values(snapshot.values as Values);
    return { ...(this.isTrusting ? snapshot : rest), values, error: this.error(snapshot.error) };
  }

  /** Nothing for an event that is kept from clients. */
  event(event: RunEvent): EventView | undefined {
    if (event.type === "ended") return { ...event, run: this.run(event.run) };
    if (this.isTrusting) return event;
    switch (event.type) {
      case "started":
      case "custom":
        return event;
      // A run of an earlier build may have saved a field that is private now.
      case "checkpoint":
        return { ...event, state: () => this.values(event.state()) };
      case "state":
        return this.shares(event.path) ? { ...event, state: () => this.values(event.state(), event.path) } : undefined;
      case "update":
        return this.shares(event.path) ? { ...event, update: this.values(event.update, event.path) } : undefined;
      case "token":
        return this.isPrivate([...event.path, event.node]) ? undefined : event;
      default:
        return undefined;
    }
  }

  write({ path, update }: PendingWrite): PendingWrite | undefined {
    return this.shares(path) ? { path, update: this.values(update, path) } : undefined;
  }

  private error(error: ErrorView | undefined): ErrorView | undefined {
    return error && { code: error.code, node: error.node, ...(this.isTrusting && { message: error.message }) };
  }

  /** A subgraph's field is shown only if every graph around it hands that on. */
  private values(values: Values, path: readonly string[] = []): Values {
    if (this.isTrusting) return values;
    return this.machinesOn(path)!.reduce((shown, { output }) => pick(shown, output), values);
  }

  /** The state of a `run.call` is its own, whatever its fields are named. */
  private shares(path: readonly string[]): boolean {
    return this.machinesOn(path) !== undefined;
  }

  private machinesOn(path: readonly string[]): Machine[] | undefined {
    const machines = [this.machine];
    for (const node of path) {
      const { subgraphs = {} } = machines.at(-1)!;
      if (!Object.hasOwn(subgraphs, node)) return undefined;
      machines.push(subgraphs[node]!);
    }
    return machines;
  }

  private isPrivate(path: readonly string[]): boolean {
    return path.some((_, at) => isPrivateNode(this.machine, path.slice(0, at + 1).join("/")));
  }
}
