// Counts the model calls that the evaluator meets in LangGraph source, and those that may lie in what it skips.
import { memo } from "../../../graph/collections.js";
import { isAccess, ts } from "../../../typescript/index.js";
import type { Evaluator } from "../../../read/evaluate/evaluator.js";
import { ALWAYS, NEVER } from "../../../read/evaluate/guards.js";
import { mostItems } from "../../../read/evaluate/most-items.js";
import { uncounted } from "../../../read/evaluate/call-counts.js";
import { ModelCalls } from "../../../read/evaluate/model-calls.js";
import type { Item, Single, Unknown, Value } from "../../../read/evaluate/values.js";
import { costOfCall, costOfTools, resultOfCall, type TracedCall } from "./calls.js";
import { loadedBy } from "./imports.js";
import { ANY_KEY, memberOf, orElse, PLAIN, runnable, UNKNOWN, type Entry, type Provenance } from "./provenance.js";
import { Tracer } from "./tracer.js";

export class ProjectModelCalls extends ModelCalls {
  readonly tracer: Tracer;
  private readonly evaluator: Evaluator;
  /** The calls with no body that have been met at each place. A value that one gives has that place as its `node`. */
  private readonly made = memo<ts.Node, { callee: Single; call: TracedCall; result?: Provenance[] }[]>(() => []);
  private readonly supplied = new WeakSet<Unknown["facts"]>();

  constructor(ev: Evaluator) {
    super(ev);
    this.evaluator = ev;
    this.tracer = new Tracer(ev.sources);
  }

  /** `noteForeign` has done this, with no need of types. */
  override noteCall(): undefined {
    return undefined;
  }

  /** A call of a function with no body. `declaration` is what its type says that it is. */
  noteForeign(callee: Single, args: readonly Item[], site: ts.Node, declaration: ts.Node | undefined): void {
    const { evaluator: ev, tracer } = this;
    if (loadedBy(site)) return;
    const call: TracedCall = {
      site,
      args: args.map(
        ({ value }) =>
          () =>
            this.trace(value),
      ),
      items: () => (args[0] && !args[0].many ? mostItems(ev, args[0].value, site) : Infinity),
    };
    // A recursive call that is cut short has its own place as its callee, and so has a node that a call has made.
    const isOwnPlace = callee.kind === "unknown" && callee.node === site && ts.isCallOrNewExpression(site);
    const isCutShort = isOwnPlace && ev.now.recursed && declaration !== undefined;
    if (!isOwnPlace) this.made(site).push({ callee, call });
    if (ev.now.phase === 0) return;
    const callees = isCutShort ? tracer.trace(declaration) : this.trace(callee);
    const costs = callees.map((one) => costOfCall(one, call, tracer));
    const mayCall = costs.some(({ runs }) => runs.some(tracer.mayCallModel));
    this.addCalls(mayCall ? Infinity : Math.max(0, ...costs.map(({ most }) => most)), site);
  }

  /** Some code runs, or may, and is not followed. */
  noteSkipped(code: readonly ts.Node[], site: ts.Node): void {
    if (this.evaluator.now.phase > 0 && code.some(this.tracer.mayCallModel)) this.addCalls(Infinity, site);
  }

  addCalls(most: number, site: ts.Node): void {
    this.add(most === Infinity ? uncounted("not-followed", site) : { most }, site);
  }

  /** Marks a value that LangGraph gives to a function. Its `node` is that function, which says nothing of it. */
  supply(value: Unknown): Unknown {
    this.supplied.add(value.facts);
    return value;
  }

  callsOfTools(tools: Value): number {
    return costOfTools(this.trace(tools), this.tracer);
  }

  isRunnable(value: Unknown): boolean {
    return (
      value.partOf === undefined &&
      this.trace(value).every((one) => one.kind === "runnable" && one.most > 0 && one.key === undefined)
    );
  }

  trace(value: Value): Provenance[] {
    return this.evaluator.singles(value, ALWAYS).flatMap((single) => this.traceSingle(single));
  }

  private traceSingle(single: Single): Provenance[] {
    const entry = (key: string | undefined, value: Value, many = false): Entry => ({
      key,
      many,
      value: () => this.trace(value),
    });
    switch (single.kind) {
      case "unknown":
        return this.traceUnknown(single);
      case "function":
        return [{ kind: "code", node: single.node }];
      case "promise":
        return this.trace(single.value);
      case "native":
        // One with neither is a function that has been bound, and which one is no longer known.
        return (single.member ?? single.onHandOver) ? UNKNOWN : runnable(Infinity);
      case "list":
      case "object": {
        if (ts.isNewExpression(single.node) && single.kind === "object") return this.tracer.trace(single.node);
        const entries =
          single.kind === "list"
            ? single.items.map(({ value, many }) => entry(undefined, value, many))
            : [...single.properties].map(([key, { value }]) => entry(key, value));
        const isOpen = single.unstable !== undefined || (single.kind === "object" && single.open !== NEVER);
        return [
          { kind: "collection", entries: isOpen ? [...entries, { key: undefined, value: () => UNKNOWN }] : entries },
        ];
      }
      default:
        return single.kind === "state" ? UNKNOWN : PLAIN;
    }
  }

  private traceUnknown({ node, owner, key, facts }: Unknown): Provenance[] {
    const { tracer } = this;
    if (this.supplied.has(facts)) return UNKNOWN;
    const bySyntax = (): Provenance[] => tracer.trace(node);
    if (owner)
      return orElse(memberOf(this.traceUnknown(owner), key ?? ANY_KEY), () =>
        isAccess(node) || ts.isIdentifier(node) ? bySyntax() : UNKNOWN,
      );
    const results = this.made(node).flatMap((made) => {
      if (made.result) return made.result;
      // What a loop builds from its own result has no bound.
      made.result = UNKNOWN;
      return (made.result = this.trace(made.callee).flatMap((one) => resultOfCall(one, made.call, tracer)));
    });
    return results.length > 0 ? orElse(distinct(results), bySyntax) : bySyntax();
  }
}

/** A place in a helper is met many times, mostly with the same result. */
function distinct(values: readonly Provenance[]): Provenance[] {
  const keyOf = (value: Provenance): unknown =>
    value.kind === "code" || value.kind === "collection"
      ? value
      : `${value.kind === "runnable" && value.most} ${JSON.stringify(value)}`;
  return [...new Map(values.map((value) => [keyOf(value), value])).values()];
}
