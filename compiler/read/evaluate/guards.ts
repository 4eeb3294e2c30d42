// A guard says on which paths through a function something happens. Guards are binary decision diagrams over tests of
// the state and over unknown choices, so equal conditions are one number, and a contradiction is NEVER.
import type { Condition, Test } from "../../graph.js";

export type Guard = number;
export const NEVER: Guard = 0;
export const ALWAYS: Guard = 1;

const MOST_CACHED = 2_000_000;

/** Thrown when a function is too much to follow. It is then judged by its declared type. */
export class TooComplex extends Error {}

export class Guards {
  /** The most new operations before giving up. Set for each function. */
  fuel = Infinity;
  private readonly variable: number[] = [-1, -1];
  private readonly yes: Guard[] = [NEVER, ALWAYS];
  private readonly no: Guard[] = [NEVER, ALWAYS];
  private readonly unique = new Map<string, Guard>();
  private readonly computed = new Map<string, Guard>();
  /** By variable; an unknown choice has none. */
  private readonly tests: (Test | undefined)[] = [];
  private readonly known = new Map<string, Guard>();
  private readonly projected = new Map<Guard, Guard>();
  private readonly conditions = new Map<Guard, Condition>();

  /** A choice that nothing is known about. */
  fresh(): Guard {
    return this.node(this.tests.push(undefined) - 1, ALWAYS, NEVER);
  }

  test(test: Test): Guard {
    const key = JSON.stringify(test, (_, value: unknown) => (typeof value === "number" ? [String(value)] : value));
    if (!this.known.has(key)) this.known.set(key, this.node(this.tests.push(test) - 1, ALWAYS, NEVER));
    return this.known.get(key)!;
  }

  and(a: Guard, b: Guard): Guard {
    return this.select(a, b, NEVER);
  }

  or(a: Guard, b: Guard): Guard {
    return this.select(a, ALWAYS, b);
  }

  not(a: Guard): Guard {
    return this.select(a, NEVER, ALWAYS);
  }

  /** `a` and not `b`. */
  without(a: Guard, b: Guard): Guard {
    return this.select(b, NEVER, a);
  }

  select(when: Guard, then: Guard, otherwise: Guard): Guard {
    if (when === ALWAYS || then === otherwise) return then;
    if (when === NEVER) return otherwise;
    if (then === ALWAYS && otherwise === NEVER) return when;
    const key = `${when},${then},${otherwise}`;
    let result = this.computed.get(key);
    if (result === undefined) {
      if (--this.fuel < 0) throw new TooComplex();
      const top = Math.max(this.variable[when]!, this.variable[then]!, this.variable[otherwise]!);
      const branch = (side: Guard[]): Guard => {
        const part = (guard: Guard): Guard => (this.variable[guard] === top ? side[guard]! : guard);
        return this.select(part(when), part(then), part(otherwise));
      };
      result = this.node(top, branch(this.yes), branch(this.no));
      // The cache only saves time, and a whole repository would overflow it.
      if (this.computed.size > MOST_CACHED) this.computed.clear();
      this.computed.set(key, result);
    }
    return result;
  }

  /** `count` guards of which exactly one holds. */
  split(count: number): Guard[] {
    if (count <= 1) return count === 1 ? [ALWAYS] : [];
    const [first, second] = [this.split(count >> 1), this.split(count - (count >> 1))];
    const choice = this.fresh();
    return [...first.map((guard) => this.and(choice, guard)), ...second.map((guard) => this.without(guard, choice))];
  }

  /** What must be true of the state for a guard to be able to hold. */
  condition(guard: Guard): Condition {
    return this.export(this.project(guard));
  }

  private project(guard: Guard): Guard {
    if (guard <= ALWAYS) return guard;
    if (!this.projected.has(guard)) {
      const variable = this.variable[guard]!;
      const [yes, no] = [this.project(this.yes[guard]!), this.project(this.no[guard]!)];
      this.projected.set(guard, this.tests[variable] ? this.node(variable, yes, no) : this.or(yes, no));
    }
    return this.projected.get(guard)!;
  }

  private export(guard: Guard): Condition {
    if (guard <= ALWAYS) return guard === ALWAYS;
    if (!this.conditions.has(guard)) {
      const test = this.tests[this.variable[guard]!]!;
      this.conditions.set(guard, { test, yes: this.export(this.yes[guard]!), no: this.export(this.no[guard]!) });
    }
    return this.conditions.get(guard)!;
  }

  private node(variable: number, yes: Guard, no: Guard): Guard {
    if (yes === no) return yes;
    const key = `${variable},${yes},${no}`;
    if (!this.unique.has(key)) {
      this.unique.set(key, this.variable.push(variable) - 1);
      this.yes.push(yes);
      this.no.push(no);
    }
    return this.unique.get(key)!;
  }
}
