// A guard says on which paths through a function something happens. Guards are binary decision diagrams over tests of
// the state and over unknown choices, so equal conditions are one number, and a contradiction is NEVER.
import { memo } from "../../graph/collections.js";
import type { Condition, Test } from "../../graph/graph.js";
import { Triples } from "./triples.js";

export type Guard = number;
export const NEVER: Guard = 0;
export const ALWAYS: Guard = 1;

const MOST_CACHED = 2_000_000;

/** The size past which a guard is blurred, in code that has proved hard. */
const LARGEST = 24;
/** The same for a guard that was made before the function proved hard, and that each further use would go through. */
const LARGEST_KEPT = 200;
/** One operation that costs more is given up, and a fresh choice stands for its result. */
const COSTLIEST = 50_000;
/** The steps that `meet` takes before it works out the whole answer. */
const LONGEST_SEARCH = 500;

/** Thrown when a function is too much to follow even roughly. The worst is then assumed of it. */
export class TooComplex extends Error {}

function keyOf(test: Test): string {
  return JSON.stringify(test, (_, value: unknown) => (typeof value === "number" ? [String(value)] : value));
}

export class Guards {
  /** The most new operations before giving up. Set for each function. */
  fuel = Infinity;
  /** Counts the new operations. */
  spent = 0;
  /** Asked after a costly operation: the first variable of the code that has proved hard, and of each loop around it. */
  hardSince: (hasFailed?: boolean) => number[] = () => [];
  /** The first variable to forget, once all of the function has proved hard. */
  roughSince: () => number | undefined = () => undefined;
  private ceiling = Infinity;
  private readonly variable: number[] = [-1, -1];
  private readonly yes: Guard[] = [NEVER, ALWAYS];
  private readonly no: Guard[] = [NEVER, ALWAYS];
  private readonly unique = new Triples();
  private computed = new Triples();
  /** By variable; an unknown choice has none. */
  private readonly tests: (Test | undefined)[] = [];
  private readonly known = new Map<string, Guard>();
  /** By the first variable to forget. One guard is always blurred into the same, so it still agrees with itself. */
  private readonly lightener = memo((since: number) =>
    memo((guard: Guard) => this.blurred(guard, since, LARGEST_KEPT)),
  );
  private readonly projected = new Map<Guard, Guard>();
  private readonly conditions = new Map<Guard, Condition>();

  /** The variable that the next test or choice gets. Later variables stand higher in a diagram. */
  get nextVariable(): number {
    return this.tests.length;
  }

  /** A choice that nothing is known about. */
  fresh(): Guard {
    return this.node(this.tests.push(undefined) - 1, ALWAYS, NEVER);
  }

  test(test: Test): Guard {
    const key = keyOf(test);
    if (!this.known.has(key)) this.known.set(key, this.node(this.tests.push(test) - 1, ALWAYS, NEVER));
    return this.known.get(key)!;
  }

  /** The guard of a test, if the code has made it. */
  made(test: Test): Guard | undefined {
    return this.known.get(keyOf(test));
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

  /** Whether some path is in both. A short search mostly finds one, and makes no new guard. */
  meet(a: Guard, b: Guard): boolean {
    const { variable, yes, no } = this;
    let left = LONGEST_SEARCH;
    const finds = (x: Guard, y: Guard): boolean => {
      if (x === NEVER || y === NEVER) return false;
      if (x === ALWAYS || y === ALWAYS || x === y) return true;
      if (--left < 0) return false;
      const top = Math.max(variable[x]!, variable[y]!);
      const on = (side: Guard[]): boolean =>
        finds(variable[x] === top ? side[x]! : x, variable[y] === top ? side[y]! : y);
      return on(no) || on(yes);
    };
    return finds(a, b) || (left < 0 && this.and(a, b) !== NEVER);
  }

  select(when: Guard, then: Guard, otherwise: Guard): Guard {
    const rough = this.roughSince();
    if (rough !== undefined) {
      const light = this.lightener(rough);
      [when, then, otherwise] = [light(when), light(then), light(otherwise)];
    }
    const before = this.spent;
    let result: Guard;
    this.ceiling = before + COSTLIEST;
    try {
      result = this.exactly(when, then, otherwise);
    } catch (error) {
      if (!(error instanceof TooComplex) || this.fuel < 0 || this.hardSince(true).length === 0) throw error;
      return this.fresh();
    } finally {
      this.ceiling = Infinity;
    }
    if (this.spent - before <= LARGEST) return result;
    return this.hardSince().reduce((guard, since) => this.blurred(guard, since), result);
  }

  /**
   * Forgets how a large guard hangs on the variables from `since` on. It stays exact where the earlier ones decide it,
   * and is a fresh choice elsewhere, which a real path can always make as the guard would have.
   */
  blurred(guard: Guard, since: number, largest = LARGEST): Guard {
    const parts = new Set([guard]);
    const earlier: Guard[] = [];
    for (const part of parts) {
      if (this.variable[part]! < since) earlier.push(part);
      else parts.add(this.yes[part]!).add(this.no[part]!);
    }
    if (parts.size - earlier.length <= largest) return guard;
    const may = earlier.reduce((all, part) => this.exactly(all, ALWAYS, part));
    const must = earlier.reduce((all, part) => this.exactly(all, part, NEVER));
    return this.exactly(this.fresh(), may, must);
  }

  private exactly(when: Guard, then: Guard, otherwise: Guard): Guard {
    if (when === ALWAYS) return then;
    if (when === NEVER) return otherwise;
    // The guards of one function share most of their parts, and this is what spares going through those.
    if (then === when) then = ALWAYS;
    if (otherwise === when) otherwise = NEVER;
    if (then === otherwise) return then;
    if (then === ALWAYS && otherwise === NEVER) return when;
    if (otherwise === NEVER && then < when) return this.exactly(then, when, NEVER);
    if (then === ALWAYS && otherwise < when) return this.exactly(otherwise, ALWAYS, when);
    let result = this.computed.get(when, then, otherwise);
    if (result === undefined) {
      if (--this.fuel < 0 || ++this.spent > this.ceiling) throw new TooComplex();
      const { variable, yes, no } = this;
      const top = Math.max(variable[when]!, variable[then]!, variable[otherwise]!);
      const a = variable[when] === top;
      const b = variable[then] === top;
      const c = variable[otherwise] === top;
      result = this.node(
        top,
        this.exactly(a ? yes[when]! : when, b ? yes[then]! : then, c ? yes[otherwise]! : otherwise),
        this.exactly(a ? no[when]! : when, b ? no[then]! : then, c ? no[otherwise]! : otherwise),
      );
      // The cache only saves time, and a whole repository would overflow it.
      if (this.computed.size > MOST_CACHED) this.computed = new Triples();
      this.computed.add(when, then, otherwise, result);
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

  /** Does work that no verdict rests on, at no cost to the function that is being followed. It may throw `TooComplex`. */
  aside<T>(work: () => T): T {
    const { fuel, spent, hardSince, roughSince } = this;
    Object.assign(this, { fuel: COSTLIEST, hardSince: () => [], roughSince: () => undefined });
    try {
      return work();
    } finally {
      Object.assign(this, { fuel, spent, hardSince, roughSince });
    }
  }

  /** What must be true of the state for a guard to be able to hold. */
  condition(guard: Guard): Condition {
    return this.export(this.project(guard));
  }

  /** The same as a guard. */
  project(guard: Guard): Guard {
    if (guard <= ALWAYS) return guard;
    if (!this.projected.has(guard)) {
      const variable = this.variable[guard]!;
      const [yes, no] = [this.project(this.yes[guard]!), this.project(this.no[guard]!)];
      this.projected.set(guard, this.tests[variable] ? this.node(variable, yes, no) : this.exactly(yes, ALWAYS, no));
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
    const known = this.unique.get(variable, yes, no);
    if (known !== undefined) return known;
    this.unique.add(variable, yes, no, this.variable.length);
    this.yes.push(yes);
    this.no.push(no);
    return this.variable.push(variable) - 1;
  }
}
