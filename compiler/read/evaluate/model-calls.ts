// Counts the model calls behind a function that the evaluator does not enter. What a library's own functions do is the
// library's to say. Any other function is assumed to call no model, unless it is handed one or has a body after all.
import { byBranch, type Uncounted } from "../../graph/effects.js";
import { isAccess, spanOf, symbolOf, ts, unwrap } from "../../typescript/index.js";
import { typeOf } from "./by-type.js";
import { callValue } from "./calls.js";
import type { Mark } from "./effects.js";
import type { Evaluator } from "./evaluator.js";
import { ALWAYS, TooComplex } from "./guards.js";
import type { ForeignCall } from "./library.js";
import { one } from "./lists.js";
import { ModelReach } from "./model-reach.js";
import { awaited } from "./promises.js";
import type { CallCount, Closure, Scope, Single, Unknown, Value } from "./values.js";

export const NO_CALLS: CallCount = { most: 0 };

const ASSUMED: CallCount = { most: 0, assumes: true };

export function uncounted(cause: Uncounted["cause"], site: ts.Node): CallCount {
  return { most: Infinity, uncounted: { cause, span: spanOf(site) } };
}

export function allOf(counts: readonly CallCount[]): CallCount {
  return {
    most: counts.reduce((sum, { most }) => sum + most, 0),
    uncounted: counts.find((part) => part.uncounted)?.uncounted,
    assumes: counts.some(({ assumes }) => assumes),
  };
}

export function dearestOf(counts: readonly CallCount[]): CallCount {
  const dearest = counts.reduce((best, count) => (count.most > best.most ? count : best), NO_CALLS);
  return { ...dearest, assumes: counts.some(({ assumes }) => assumes) };
}

/** `why` is for a number of times that has no bound. */
export function timesOf(count: CallCount, times: number, why: CallCount): CallCount {
  if (count.most === 0 || times === 0) return { ...count, most: 0 };
  return times === Infinity && !count.uncounted ? why : { ...count, most: count.most * times };
}

export class ModelCalls {
  readonly reach: ModelReach;
  private readonly ev: Evaluator;
  /** The functions that are being counted apart. */
  private readonly open = new Set<ts.Node>();

  constructor(ev: Evaluator) {
    this.ev = ev;
    this.reach = new ModelReach(ev);
  }

  add({ most, uncounted: why, assumes }: CallCount, site: ts.Node): void {
    const { ev } = this;
    if (ev.now.phase === 0) return;
    if (assumes) ev.now.effects.add({ kind: "foreign" }, site);
    ev.isMetered ||= most > 0;
    ev.now.effects.add({ kind: "model", uncounted: why }, site, most);
  }

  /** Records a call, whose callbacks have been followed since `mark`. Gives what one use of its result costs, if that is known. */
  noteCall(call: ForeignCall, mark: Mark): CallCount | undefined {
    const { ev } = this;
    const { declaration, method, site } = call;
    for (const library of ev.libraries) {
      const known = library.readCall(ev, call);
      if (!known) continue;
      if (known.makes) ev.now.effects.dropModelCalls(mark, "calls");
      if (known.uses) this.add(known.uses, site);
      if (known.uses?.most && ev.now.phase > 0) ev.modelLibrary ??= library;
      return known.makes;
    }
    if (declaration && ev.sources.isGraphc(declaration)) {
      // A generated graph is a run of its own, which the compiler sees no more of than of any other object.
      if (method === "invoke" || method === "stream") this.add(uncounted("unknown-make", site), site);
      if (method === "spend") this.add({ most: 1 }, site);
      return undefined;
    }
    const isHanded = call.args.some((arg) => this.reach.isInValue(arg));
    const made = isHanded ? uncounted("handed", site) : undefined;
    if (ev.now.phase === 0) return made ?? madeOfModel(call.fn);
    if (call.args.some((arg) => ev.singles(arg).some(({ kind }) => kind === "run"))) ev.isMetered = true;
    this.add(this.behind(call, made) ?? (ts.isNewExpression(site) ? NO_CALLS : ASSUMED), site);
    return undefined;
  }

  /** The model calls in one use of a value, or in one call of a function. */
  perUse(value: Value, site: ts.Node): CallCount {
    const { ev } = this;
    const ofSingle = (single: Single): CallCount => {
      if (single.kind === "function") return this.apart(single, site);
      if (single.kind === "unknown" && single.perUse) return single.perUse;
      const isInstance = single.kind === "object" && ts.isNewExpression(single.node);
      const type =
        single.kind === "unknown"
          ? typeOf(ev, single)
          : isInstance
            ? ev.checker.getTypeAtLocation(single.node)
            : undefined;
      const most = type ? this.reach.callsOfType(type) : 0;
      if (most > 0) return most === Infinity ? uncounted("unknown-make", site) : { most };
      return (
        madeOfModel(single) ??
        (this.reach.isInValue(single)
          ? uncounted("not-followed", site)
          : single.kind === "unknown"
            ? ASSUMED
            : NO_CALLS)
      );
    };
    return dearestOf(ev.singles(value, ALWAYS).map(ofSingle));
  }

  /** For a value that is lost from sight, by the code that has made it. */
  ofCode(code: ts.Node): CallCount {
    return this.reach.isInCode(code) ? uncounted("not-followed", code) : ASSUMED;
  }

  /** Nothing where it can only be assumed that there are none. */
  private behind({ fn, declaration, site }: ForeignCall, handed: CallCount | undefined): CallCount | undefined {
    if (declaration && ts.isFunctionLike(declaration) && "body" in declaration && declaration.body) {
      const count = this.apart({ kind: "function", node: declaration as Closure["node"], scope: undefined }, site);
      // Under the type of its parameter, what it was handed may no longer be known for a model.
      if (handed && (count.assumes || count.most === 0)) return handed;
      return count.most > 0 ? count : (this.ofLostFunction(site) ?? count);
    }
    return handed ?? madeOfModel(fn) ?? this.ofLostFunction(site);
  }

  /** A variable that changes, or a collection, holds whatever the code puts there. */
  private ofLostFunction(site: ts.Node): CallCount | undefined {
    const { sources } = this.ev;
    let root = ts.isCallExpression(site) ? unwrap(site.expression) : site;
    while (isAccess(root) || ts.isCallExpression(root) || ts.isAwaitExpression(root)) root = unwrap(root.expression);
    const declaration = ts.isIdentifier(root) ? symbolOf(sources, root)?.valueDeclaration : undefined;
    if (!declaration || !sources.files.includes(declaration.getSourceFile())) return undefined;
    return this.reach.holdsCaller(declaration) ? uncounted("not-followed", site) : undefined;
  }

  /** Follows a function on its own, with arguments that are known by their types alone. */
  private apart(fn: Closure, site: ts.Node): CallCount {
    const { ev, open } = this;
    const { node } = fn;
    if (!this.reach.isInValue(fn)) return this.reach.callsOut(node) ? ASSUMED : NO_CALLS;
    if (open.has(node) || ts.isClassLike(node)) return uncounted("recursion", site);
    // A second reading must not disturb the variables of the function that is being followed.
    const scope = isOfLoadTime(fn.scope) ? fn.scope : undefined;
    if (scope !== fn.scope && this.reach.capturesCaller(fn)) return uncounted("not-followed", site);
    open.add(node);
    try {
      return ev.activate(new Map(), ({ effects }) => {
        const args = node.parameters.map(({ name }) => one(ev.unknown(name)));
        const result = awaited(ev, callValue(ev, { ...fn, scope }, args, node));
        const branches = byBranch(effects.countsOf(ALWAYS).filter(({ kind }) => kind !== "pause"));
        const totals = branches.map((all) =>
          allOf(all.map(({ kind, most }) => (kind === "model" ? { most } : uncounted("not-followed", site)))),
        );
        const why = effects.seen.find((effect) => effect.kind === "model" && effect.uncounted);
        // What it returns may be called in its turn, as a Runnable that a function of a chain gives.
        const isCalled = result.kind !== "object" && result.kind !== "list" && !ts.isMethodDeclaration(node);
        const { most, uncounted: cause } = allOf([dearestOf(totals), isCalled ? this.perUse(result, site) : NO_CALLS]);
        const assumes = effects.seen.some(({ kind }) => kind === "foreign");
        return { most, uncounted: cause ?? (why?.kind === "model" ? why.uncounted : undefined), assumes };
      });
    } catch (error) {
      if (!(error instanceof TooComplex) && !(error instanceof RangeError)) throw error;
      return uncounted("not-followed", node);
    } finally {
      open.delete(node);
    }
  }
}

/** What a package has made of a model may call it from any of its methods. */
function madeOfModel(value: Single): CallCount | undefined {
  for (let at: Unknown | undefined = value.kind === "unknown" ? value : undefined; at; at = at.owner)
    if (at.perUse?.uncounted?.cause === "handed") return at.perUse;
  return undefined;
}

function isOfLoadTime(scope: Scope | undefined): boolean {
  return !scope || ([...scope.slots.values()].every(({ born }) => born.phase === 0) && isOfLoadTime(scope.parent));
}
