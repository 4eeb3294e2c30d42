// Runs `migrate.state`. It maps states and not writes, so what becomes of a pending write is found by showing it other states.
import { isOverwrite, overwrite } from "../dsl/commands.js";
import { messageOf, show, type GraphError } from "../dsl/errors.js";
import { fresh } from "../engine/copy.js";
import type { Frame } from "../engine/frame.js";
import { isField, type Machine, type Values } from "../engine/machine.js";
import { isUpdate } from "../engine/task.js";
import { FINISH_OR_DISCARD, mismatch } from "./mismatch.js";
import { folded, isEqual, isFoldable, writeBetween } from "./writes.js";

/** What the function does with a marker in one field: where it puts it, and which other fields come out differently. */
interface Probe {
  moved: string[];
  changed: string[];
  isUsed: boolean;
}

export class Conversion {
  /** The state that the thread goes on with. */
  readonly state: Values;
  private readonly machine: Machine;
  private readonly old: Values;
  private readonly kinds: Map<string, string>;
  private readonly from: number;
  private readonly probes = new Map<string, Probe | undefined>();
  private varying: Set<string> | undefined;

  /** `frame` is as it was saved. */
  constructor(machine: Machine, { state, layout }: Frame) {
    this.machine = machine;
    this.old = state;
    this.kinds = new Map(layout!.fields);
    this.from = layout!.version ?? 0;
    this.state = this.run(this.copy());
  }

  /** The function may change what it is given. */
  private copy(changes?: Values): Values {
    return fresh({ ...this.old, ...changes }) as Values;
  }

  private fits(field: string): boolean {
    return isField(this.machine, field) && this.kinds.get(field) === this.machine.fields[field];
  }

  /**
   * An old field that comes back unchanged has been overlooked, and would be lost. The exception is one that the function
   * has also looked at, as in `{ ...old, total: old.amount }`.
   */
  private run(old: Values): Values {
    const { machine } = this;
    const reads = new Map<PropertyKey, number>();
    const get = (target: Values, field: string): unknown => (
      reads.set(field, (reads.get(field) ?? 0) + 1),
      target[field]
    );
    let result: unknown;
    try {
      result = machine.migrate!.state!(new Proxy({ ...old }, { get }), this.from);
    } catch (cause) {
      throw mismatch(machine, `\`migrate.state\` threw: ${messageOf(cause)}`, { cause });
    }
    if (!isUpdate(result)) throw mismatch(machine, `\`migrate.state\` returned ${show(result)}, and not the state`);
    const made = Object.entries(result);
    const extra = made.find(
      ([field, value]) => !isField(machine, field) && value !== undefined && (reads.get(field) ?? 0) < 2,
    );
    if (extra) throw mismatch(machine, `\`migrate.state\` left ${show(extra[0])}, which is no field`);
    const kept = Object.entries(old).filter(([field]) => this.fits(field));
    const isSet = ([field, value]: [string, unknown]): boolean =>
      isField(machine, field) && (value !== undefined || kept.some(([name]) => name === field));
    return { ...machine.initial(), ...Object.fromEntries([...kept, ...made.filter(isSet)]) };
  }

  /** The fields in which another result differs, but for those that differ every time, such as a new id. */
  private changedIn(state: Values): string[] {
    const differing = (other: Values): string[] =>
      Object.keys(this.machine.fields).filter((field) => !isEqual(other[field], this.state[field]));
    const changed = differing(state);
    this.varying ??= new Set(differing(this.run(this.copy())));
    return changed.filter((field) => !this.varying!.has(field));
  }

  /** Nothing if the function cannot take the marker. */
  private probe(field: string): Probe | undefined {
    if (this.probes.has(field)) return this.probes.get(field);
    let isUsed = false;
    const marker = new Proxy({}, new Proxy({}, { get: () => ((isUsed = true), undefined) }));
    let probe: Probe | undefined;
    try {
      const state = this.run({ ...this.copy(), [field]: marker });
      const moved = Object.keys(state).filter((to) => state[to] === marker);
      probe = { isUsed, moved, changed: this.changedIn(state).filter((to) => !moved.includes(to)) };
    } catch {
      // It does more with the field than move it.
    }
    this.probes.set(field, probe);
    return probe;
  }

  /** Where the writes to a field go as they are, if the function only keeps, moves or drops it. */
  destinations(field: string): string[] | undefined {
    const probe = this.probe(field);
    if (!probe || probe.isUsed || probe.changed.length > 0) return undefined;
    const isAlike = (to: string): boolean =>
      this.machine.fields[to] === this.kinds.get(field) &&
      (this.old[field] === undefined || isEqual(this.state[to], this.old[field]));
    return probe.moved.every(isAlike) ? probe.moved : undefined;
  }

  /** Whether a field that keeps its name would not keep `value`. */
  changes(field: string, value: unknown): boolean {
    if (!this.fits(field)) return false;
    if (this.probe(field)?.moved.includes(field) === false) return true;
    if (value === undefined) return false;
    const given = this.copy({ [field]: value });
    const made = this.run(given)[field];
    return !Object.is(made, given[field]) || !isEqual(made, value);
  }

  /**
   * The update that takes the new state where an old one would have taken the old state. `derived` gets the `value` fields
   * that it writes only because they are made from others.
   */
  update(update: Values, derived?: string[]): Values {
    const { machine, old } = this;
    const writes = new Map<string, unknown>();
    const folds: [field: string, write: unknown][] = [];
    for (const [field, write] of Object.entries(update)) {
      const kind = this.kinds.get(field);
      if (write === undefined && kind !== "value") continue;
      const canFold = isOverwrite(write) || isFoldable(kind);
      // A marker says nothing of a test such as `old.n === 0`, so a single value is always shown as it is.
      const moved = !isOverwrite(write) && kind !== "value" && kind !== "sum" ? this.destinations(field) : undefined;
      if (moved) for (const to of moved) writes.set(to, write);
      else if (canFold) folds.push([field, write]);
      else throw unconvertible(machine, field);
    }
    if (folds.length === 0) return Object.fromEntries(writes);

    const later = Object.fromEntries(
      folds.map(([field, write]) => [field, folded(this.kinds.get(field), old[field], write)]),
    );
    const after = this.run(this.copy(later));
    const sources = new Map(folds.flatMap((fold) => this.madeFrom(fold[0]).map((to) => [to, fold] as const)));
    for (const to of new Set([...sources.keys(), ...this.changedIn(after)])) {
      const [field, write] = sources.get(to) ?? folds[0]!;
      const kind = machine.fields[to];
      const isAsItWas =
        kind === this.kinds.get(field) && isEqual(this.state[to], old[field]) && isEqual(after[to], later[field]);
      if (writes.has(to)) throw unconvertible(machine, field);
      if (sources.has(to) && isAsItWas) writes.set(to, write);
      else if (kind === "value") {
        if (after[to] !== undefined || this.state[to] !== undefined) writes.set(to, after[to]);
        if (this.kinds.get(field) !== "value" || !sources.has(to)) derived?.push(to);
      } else if (sources.has(to) && isOverwrite(write)) writes.set(to, overwrite(after[to]));
      else {
        const between = writeBetween(kind, this.state[to], after[to]);
        if (!between) throw unconvertible(machine, field);
        writes.set(to, between.write);
      }
    }
    return Object.fromEntries(writes);
  }

  /** The fields that take the place of an old one. A write reaches them even if it leaves the old one as it was. */
  private madeFrom(field: string): string[] {
    if (this.fits(field)) return [field];
    const probe = this.probe(field);
    if (probe) return [...probe.moved, ...probe.changed];
    const initial = this.machine.initial();
    return Object.keys(this.state).filter((to) => !this.fits(to) && !isEqual(this.state[to], initial[to]));
  }
}

export function unconvertible(machine: Machine, field: string): GraphError {
  const limit =
    machine.migrate?.version === undefined
      ? "with no `version`, `migrate.state` can only rename or drop such a field"
      : "`migrate.state` does not show what becomes of it";
  return mismatch(
    machine,
    `a finished task has a write to ${show(field)} that is not yet applied, and ${limit}; ${FINISH_OR_DISCARD}`,
  );
}
