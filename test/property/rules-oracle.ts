// Judges a rule on the trace of one run, by the words of docs/reference/rules.md. It shares nothing with the prover or the machine's checks:
// a run is a set of events in a partial order, and each key is a question about that order.
import type { State, Trace } from "./rules-machine.js";

/** A step, a node, and a time within its visit; and the same again for each subgraph on the way down. */
type Position = (number | string)[];
const [START, WRITE, FINISH] = [-1, 1e6, 1e7];

interface Event {
  /** `assumed` stands for any node that a failed attempt at a subgraph may have started. */
  kind: "start" | "write" | "finish" | "assumed";
  node: string;
  at: Position;
  /** The innermost attempt around it that has not got to its end. Nothing outside that sees the event. */
  within: Position | undefined;
  state: State;
  fields: string[];
  /** The start of a subgraph whose own nodes stand for it on a path. */
  isSpelledOut?: boolean;
}

function compare(a: Position, b: Position): "before" | "after" | "beside" | "same" {
  const at = a.findIndex((part, index) => part !== b[index]);
  if (at < 0) return "same";
  return typeof a[at] === "string" ? "beside" : a[at]! < b[at]! ? "before" : "after";
}

const precedes = (a: Event, b: Event) => compare(a.at, b.at) === "before";
const isInside = (at: Position, around: Position) => around.every((part, index) => part === at[index]);
const listOf = (names: string | string[] = []) => [names].flat();

export class Oracle {
  private readonly after: string[];
  private readonly notAfter: string[];
  private readonly followedBy: string[];
  private readonly named: string[];

  /** `spec` is the graph that has the rule. */
  constructor(
    private readonly spec: any,
    private readonly node: string,
    private readonly rule: any,
  ) {
    this.after = listOf(rule.after);
    this.notAfter = listOf(rule.notAfter);
    this.followedBy = listOf(rule.followedBy);
    this.named = [node, ...this.after, ...this.notAfter, ...this.followedBy];
  }

  /** Whether the rule has applied in the run, and the path to each place where it is broken. */
  judge(trace: Trace): { hasApplied: boolean; paths: string[][] } {
    const events: Event[] = [];
    this.addEvents(events, trace, this.spec, "", [], undefined, {}, Object.keys(this.spec.fields));
    const seenFrom = (at: Position) => events.filter(({ within }) => !within || isInside(at, within));
    const applies = ({ kind, node, state }: Event) =>
      kind === "start" && node === this.node && !this.rule.unless?.(state);
    const runs = events.filter(applies);
    const paths = runs.flatMap((run) => {
      const seen = seenFrom(run.at).filter((one) => one.kind !== "assumed" || !isInside(run.at, one.at.slice(0, -1)));
      return this.allows(run, seen) ? [] : [pathTo(run, seen)];
    });
    if (trace.hasEnded && this.followedBy.length > 0) {
      const seen = seenFrom([]);
      const followers = seen.filter(({ kind, node }) => kind === "start" && this.followedBy.includes(node));
      const owing = seen.filter((one) => applies(one) || mayHaveStarted(one, this.node));
      if (owing.some((run) => !followers.some((follower) => precedes(run, follower))))
        paths.push(seen.filter((one) => isOnPath(one) && !one.isSpelledOut).map(({ node }) => node));
    }
    return { hasApplied: runs.length > 0, paths };
  }

  private allows(run: Event, seen: Event[]): boolean {
    const { fresh, unchanged = [], when } = this.rule;
    const earlier = seen.filter((one) => precedes(one, run));
    const spoilers = earlier.filter(
      (one) =>
        (fresh && hasStarted(one, this.node)) ||
        (one.kind === "write" && one.fields.some((field) => unchanged.includes(field))),
    );
    const isApproval = (one: Event) =>
      one.kind === "finish" && this.after.includes(one.node) && spoilers.every((spoiler) => precedes(spoiler, one));
    const beside = seen.filter((one) => one.kind === "start" && compare(one.at, run.at) === "beside");
    const isBarred = (node: string) =>
      earlier.some((one) => hasStarted(one, node)) || beside.some((one) => `${node}/`.startsWith(`${one.node}/`));
    return (
      (this.after.length === 0 || earlier.some(isApproval)) &&
      !this.notAfter.some(isBarred) &&
      (!when || Boolean(when(run.state)))
    );
  }

  /** `shared` are the fields of the rule's graph of which this one has a copy, and `around` is the state outside it. */
  private addEvents(
    events: Event[],
    { steps }: Trace,
    spec: any,
    prefix: string,
    from: Position,
    within: Position | undefined,
    around: State,
    shared: string[],
  ): void {
    steps.forEach(({ state: own, visits, isCommitted }, step) => {
      const state = { ...around };
      for (const field of shared) state[field] = own[field];
      for (const [name, { hasFailed, writes, attempts }] of visits) {
        const node = prefix + name;
        const add = (kind: Event["kind"], time: number[], rest?: Partial<Event>) =>
          events.push({ kind, node, at: [...from, step, name, ...time], within, state, fields: [], ...rest });
        const isNamed = this.named.some((one) => one.startsWith(`${node}/`));
        const isSpelledOut = isNamed && !hasFailed;
        add("start", [START], { isSpelledOut });
        const child = spec.nodes[name].graph;
        (isNamed ? attempts : []).forEach((attempt, count) => {
          const at = [...from, step, name, count];
          const passes = (field: string) =>
            field in child.fields && [child.input, child.output].some((list) => list?.includes(field) ?? true);
          const scope = attempt.hasEnded ? within : at;
          this.addEvents(events, attempt, child, `${node}/`, at, scope, state, shared.filter(passes));
          if (!attempt.hasEnded) add("assumed", [count, FINISH]);
        });
        if (!isCommitted) continue;
        if (!isSpelledOut) add("write", [WRITE], { fields: writes.filter((field) => shared.includes(field)) });
        if (!hasFailed) add("finish", [FINISH]);
      }
    });
  }
}

function mayHaveStarted({ kind, node }: Event, inner: string) {
  return kind === "assumed" && inner.startsWith(`${node}/`);
}

function hasStarted(event: Event, node: string) {
  return (event.kind === "start" && event.node === node) || mayHaveStarted(event, node);
}

function isOnPath({ kind }: Event) {
  return kind === "start";
}

/** The nodes before a run, those that share a step with it or with a subgraph around it, and its own. */
function pathTo(run: Event, seen: Event[]): string[] {
  const sharesStep = ({ at }: Event) => isInside(run.at, at.slice(0, -2));
  const isAround = ({ at }: Event) => isInside(run.at, at.slice(0, -1));
  const shown = seen.filter(
    (one) => isOnPath(one) && !isAround(one) && (sharesStep(one) || (precedes(one, run) && !one.isSpelledOut)),
  );
  return [...shown, run].map(({ node }) => node);
}
