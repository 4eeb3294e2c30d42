// Opens a saved thread with one module, as a call would, and runs no node.
import { messageOf } from "../../../runtime/dsl/errors.js";
import { parallel } from "../../../runtime/engine/features/parallel.js";
import type { Callee } from "../../../runtime/engine/features/subgraph.js";
import type { Frame } from "../../../runtime/engine/frame.js";
import type { Machine } from "../../../runtime/engine/machine.js";
import { decodeFrame, type Document } from "../../../runtime/threads/document.js";
import { migrate } from "../../../runtime/threads/migrate.js";
import { listOf } from "../../diagnostics/words.js";
import type { Build } from "./build.js";
import { WatchingCodec } from "./stand-ins.js";

export interface Trial {
  /** `undecided` is a thread that has not been shown to open, nor to fail. */
  verdict: "opens" | "fails" | "undecided";
  reason?: string;
  /** The classes whose instances were not built. */
  classes: string[];
  /** The graphs whose saved `run.call`s were not fitted. */
  calls: string[];
}

const standIns = new WeakMap<Machine, WatchingCodec>();

export function tryOpening(build: Build, machine: Machine, { frame: saved }: Document): Trial {
  if (!standIns.has(machine)) standIns.set(machine, new WatchingCodec(machine.adapter?.classes));
  const standIn = standIns.get(machine)!;
  standIn.unknown.clear();
  standIn.used.clear();
  const calls = new Set<string>();
  const unchecked = (): Pick<Trial, "classes" | "calls"> => ({ classes: [...standIn.unknown], calls: [...calls] });
  try {
    const frame = decodeFrame(saved, build.codec?.with(machine.adapter?.classes) ?? standIn);
    migrate(machine, frame, true);
    fitCalls(build, machine, frame, calls);
    return { verdict: "opens", ...unchecked() };
  } catch (error) {
    if (standIn.used.size === 0) return { verdict: "fails", reason: messageOf(error), ...unchecked() };
    const reason = `${messageOf(error)}. Its saved data stood in for ${listOf([...standIn.used])}; pass --classes MODULE to tell`;
    return { verdict: "undecided", reason, ...unchecked() };
  }
}

/** `migrate` leaves the runs of `run.call`s and of tool calls until a node makes them again. */
function fitCalls(build: Build, machine: Machine, frame: Frame, unchecked: Set<string>): void {
  for (const { node, status, children = [] } of frame.tasks) {
    if (status === "done") continue;
    for (const child of children) {
      const { call } = child;
      if (call?.retired === true || call?.displaced) continue;
      const inner = !call
        ? machine.subgraphs![node]
        : child.inline
          ? partsMachine(machine, node, call.graph)
          : calleeOf(build, machine, node, call.graph);
      if (!inner) unchecked.add(call!.graph);
      else {
        if (call) migrate(inner, child, true);
        fitCalls(build, inner, child, unchecked);
      }
    }
  }
}

/** What `runParts` fits the tool calls of a node to. */
function partsMachine(machine: Machine, node: string, name: string): Machine {
  const nodes = { ...machine.nodes, [node]: "each" as const };
  const renames = { nodes: machine.migrate?.nodes ?? {} };
  return { ...machine, name, stepper: parallel, nodes, migrate: renames, recovers: [], initial: () => ({}) };
}

/** A module seldom holds the spec of a graph that it calls, so that is taken from the graph's own module. */
function calleeOf({ modules }: Build, machine: Machine, node: string, name: string): Machine | undefined {
  const specs = modules.flatMap((one) => (one.machine.name === name ? [one.spec] : []));
  const found = ((machine.step(node, "callees") ?? []) as readonly Callee[]).flatMap((callee) =>
    (callee.spec ? [callee.spec] : specs).flatMap((spec) => {
      const made = machineOf(callee.machine, spec);
      return made?.name === name ? made : [];
    }),
  );
  return found.length === 1 ? found[0] : undefined;
}

const machines = new WeakMap<Callee["machine"], Map<unknown, Machine | undefined>>();

/** Nothing for a spec of another shape. The error for that may be of another copy of graphc. */
function machineOf(factory: Callee["machine"], spec: unknown): Machine | undefined {
  const known = machines.get(factory) ?? new Map<unknown, Machine | undefined>();
  machines.set(factory, known);
  try {
    if (!known.has(spec)) known.set(spec, factory(spec));
  } catch {
    known.set(spec, undefined);
  }
  return known.get(spec);
}
