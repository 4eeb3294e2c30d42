// Counts the model calls behind a function that the evaluator does not enter. What a library's own functions do is the
// library's to say. Any other function is assumed to call no model, unless it is handed one or has a body after all.
import type { Unmetered } from "../../graph/effects.js";
import { calleeOf, isAccess, isSchemaType, spanOf, symbolOf, ts, unwrap } from "../../typescript/index.js";
import { countApart } from "./apart.js";
import { ASSUMED, dearestOf, madeOfModel, NO_CALLS, timesOf, uncounted, unmeteredOf } from "./call-counts.js";
import { ClassMembers } from "./class-members.js";
import { decoratorsOf } from "./decorators.js";
import type { Evaluator, Repetition } from "./evaluator.js";
import { ALWAYS } from "./guards.js";
import type { ForeignCall, LibraryCall, ModelLibrary } from "./library.js";
import { askingListener, EMITS } from "./listeners.js";
import { ModelReach } from "./model-reach.js";
import { memberAt, replacementsOf } from "./replaced.js";
import { callsOfSchema } from "./schemas.js";
import type { CallCount, Closure, Single, Unknown, Value } from "./values.js";

export class ModelCalls {
  readonly reach: ModelReach;
  /** The functions that are being counted apart. */
  readonly open = new Set<ts.Node>();
  private readonly ev: Evaluator;
  private readonly members: ClassMembers;
  /** The calls that have had a part in making something. */
  private readonly makers = new WeakMap<CallCount, Set<ts.Node>>();
  /** The calls that have been found to make something dearer on each lap. */
  private readonly growing = new WeakMap<Repetition, Set<ts.Node>>();

  constructor(ev: Evaluator) {
    this.ev = ev;
    this.reach = new ModelReach(ev);
    this.members = new ClassMembers(ev);
  }

  add({ most, uncounted: why, assumes, unmetered: known }: CallCount, site: ts.Node): void {
    const { ev } = this;
    if (ev.now.phase === 0) return;
    if (assumes) ev.now.effects.add({ kind: "foreign" }, site);
    const isInDoubt = why?.cause === "not-followed" && ev.libraries.some((library) => library.mayBeUnmetered?.(ev));
    const unmetered = known ?? (isInDoubt ? [{ cause: "unknown", span: why.span } as const] : undefined);
    // A graph with no meter refuses a budget, which is right where it would see none of the calls.
    ev.isMetered ||= most > 0 && !unmetered?.length;
    ev.now.effects.add({ kind: "model", uncounted: why, unmetered }, site, most);
  }

  /** Follows the function of a `run.spend`. A call in there that the meter would not see is the one that it stands for. */
  spending(site: ts.Node, follow: () => Value): Value {
    const { effects, guard } = this.ev.now;
    const { mark } = effects;
    const result = follow();
    const covered = effects.modelCallsSince(mark).filter(({ unmetered }) => unmetered?.length);
    const sure = covered.filter(({ unmetered }) => unmetered!.every(({ cause }) => cause !== "unknown"));
    const isOne = covered.length === 0 || effects.mostModelCallsSince(mark) <= 1;
    for (const effect of covered) effect.unmetered = isOne ? [] : [{ cause: "spend", span: spanOf(calleeOf(site)) }];
    effects.add({ kind: "model" }, site, 1, effects.without(guard, sure));
    return result;
  }

  /** What the meter may not see of the calls that other code makes through a value. */
  unmeteredBehind(value: Value, site: ts.Node): Unmetered[] | undefined {
    const { ev } = this;
    const mayHaveAny =
      ev.modelLibrary?.metersUnasked === false || ev.libraries.some((library) => library.mayBeUnmetered?.(ev));
    const ofPart = (part: Single): Pick<CallCount, "unmetered"> => {
      if (part.kind === "function") return mayHaveAny && !this.open.has(part.node) ? countApart(ev, part, site) : {};
      const isInDoubt = ev.libraries.some((library) => library.mayBeUnmetered?.(ev, part));
      if (isInDoubt) return { unmetered: [{ cause: "unknown", span: spanOf(calleeOf(site)) }] };
      const type = part.kind === "unknown" ? this.reach.typeOf(part) : undefined;
      const library = type && [...this.reach.librariesIn(type)].find(({ metersUnasked }) => metersUnasked);
      if (library && this.reach.isInValue(part))
        return this.under(library, (part as Unknown).perUse ?? { most: 1 }, site);
      return (part.kind === "unknown" && part.perUse) || madeOfModel(part) || {};
    };
    return unmeteredOf(this.reach.partsOf(value).map(ofPart));
  }

  /** Records a call of a function with no body. */
  noteCall(call: ForeignCall): LibraryCall | undefined {
    const { ev } = this;
    const { declaration, method, site, mark } = call;
    for (const library of ev.libraries) {
      const known = library.readCall(ev, call);
      if (!known) continue;
      if (known.makes) ev.now.effects.dropModelCalls(mark, "calls");
      if (known.uses?.most && ev.now.phase > 0) ev.libraryChoice.noteModel(library);
      if (known.uses) this.add(this.under(library, known.uses, site), site);
      else if (!known.makes) this.noteOverrides(call);
      return { ...known, makes: known.makes && this.overLaps(known.makes, call) };
    }
    if (declaration && ev.sources.isGraphc(declaration)) {
      // A generated graph is a run of its own, which the compiler sees no more of than of any other object.
      if (method === "invoke" || method === "stream") this.add(uncounted("unknown-make", site), site);
      if (method === "spend") this.add({ most: 1 }, site);
      return undefined;
    }
    const isHanded = call.args.some(
      (arg) =>
        this.reach.isInValue(arg) && (!isSchemaType(call.result) || callsOfSchema(ev, arg, "handed", site).most > 0),
    );
    const made = isHanded ? this.madeOf(call.args, site) : undefined;
    if (ev.now.phase === 0) return { makes: made ?? madeOfModel(call.fn) ?? this.ofLostSchema(call) };
    if (call.args.some((arg) => ev.singles(arg).some(({ kind }) => kind === "run"))) ev.isMetered = true;
    this.add(this.behind(call, made) ?? (ts.isNewExpression(site) ? NO_CALLS : ASSUMED), site);
    this.noteOverrides(call);
    return undefined;
  }

  /** Records a call of `emit` or the like, which runs the listeners that other code has added. */
  noteEmit(emitter: Single | undefined, method: string | undefined, site: ts.Node): void {
    if (this.ev.now.phase === 0 || !emitter || !EMITS.test(method ?? "")) return;
    const listener = askingListener(this.ev, emitter, site);
    if (listener) this.add(uncounted("not-followed", listener), site);
  }

  /** One use of what code with no body makes of some values. Nothing if none of them can call a model. */
  madeOf(parts: readonly Value[], site: ts.Node): CallCount | undefined {
    if (!parts.some((part) => this.reach.isInValue(part))) return undefined;
    return {
      ...uncounted("handed", site),
      unmetered: unmeteredOf(parts.map((part) => ({ unmetered: this.unmeteredBehind(part, site) }))),
    };
  }

  private noteOverrides({ self, declaration, site }: ForeignCall): void {
    if (this.ev.now.phase === 0 || !self || !declaration?.getSourceFile().isDeclarationFile) return;
    const count = this.ofOverrides(self, site);
    if (count.most > 0) this.add(count, site);
  }

  /** A package may call an override any number of times. How a model's are called is the library's to say. */
  ofOverrides(instance: Single, site: ts.Node): CallCount {
    const { ev } = this;
    const type = this.reach.classOf(instance);
    if (!type || this.reach.callsOfType(type) === 1) return NO_CALLS;
    // `super` goes on with the call that is under way. Any other inherited method may start that override anew.
    const isGoingOn = (node: ts.Node): boolean => ev.now.stack.includes(node) && site.getText().startsWith("super");
    const idle = this.members.overridesIn(type).filter(({ node }) => !this.open.has(node) && !isGoingOn(node));
    // They are followed with `this` known by its type, which hides the functions that the instance was given.
    const isGiven = (fn: Single): boolean => fn.kind === "function" && !ts.isClassElement(fn.node);
    if (idle.length > 0 && this.reach.callersIn(instance).some(isGiven)) return uncounted("callback", site);
    return timesOf(dearestOf(idle.map((fn) => countApart(ev, fn, site))), Infinity, uncounted("callback", site));
  }

  /** Records the read of a property that may be a getter, of an object that is lost from sight. */
  noteRead(key: string, site: ts.Node): void {
    if (this.ev.now.phase === 0) return;
    const getters = this.members.gettersOf(key).filter(({ node }) => !this.open.has(node));
    const count = dearestOf(getters.map((getter) => countApart(this.ev, getter, site)));
    if (count.most > 0) this.add({ ...count, assumes: false }, site);
  }

  /** Records that the functions in a value may be called with no call in the code, as an iterator's are. */
  noteLost(value: Value, cause: "handed" | "not-followed", site: ts.Node): void {
    if (this.ev.now.phase > 0 && this.reach.callersIn(value).length > 0)
      this.add({ ...uncounted(cause, site), unmetered: this.unmeteredBehind(value, site) }, site);
  }

  /** A function that a loop makes may wrap that of the lap before, and only a few laps are followed. */
  noteFunction(fn: Closure): void {
    const { isMetered, modelLibrary, now } = this.ev;
    if ((!isMetered && !modelLibrary) || !now.repetitions.some(({ widening }) => widening)) return;
    const wraps = this.reach
      .partsOf(fn)
      .some((part) => part.kind === "function" && part !== fn && part.node === fn.node);
    if (wraps && this.reach.isInValue(fn)) this.add(uncounted("loop", fn.node), fn.node);
  }

  /** The model calls in one use of a value, or in one call of a function. */
  perUse(value: Value, site: ts.Node): CallCount {
    const { ev } = this;
    const ofSingle = (single: Single): CallCount => {
      if (single.kind === "function") return countApart(ev, single, site);
      if (single.kind === "unknown" && single.perUse) return single.perUse;
      const type = this.reach.classOf(single);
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

  /** A library that meters unasked does so only under its own adapter. */
  private under(library: ModelLibrary, count: CallCount, site: ts.Node): CallCount {
    const { modelLibrary = library } = this.ev;
    if (!library.metersUnasked || modelLibrary === library || count.most === 0) return count;
    return { ...count, unmetered: [{ cause: "library", span: spanOf(calleeOf(site)) }, ...(count.unmetered ?? [])] };
  }

  /** Nothing where it can only be assumed that there are none. */
  private behind({ fn, declaration, site }: ForeignCall, handed: CallCount | undefined): CallCount | undefined {
    const bodies = declaration ? this.members.bodiesOf(declaration) : [];
    // A wrapper may have the type of what it wraps, and call that more than once.
    const wrapper = madeOfModel(fn);
    if (bodies.length === 0 || wrapper) return handed ?? wrapper ?? this.ofLostFunction(site);
    const counts = bodies.map((body) => this.ofAltered(body.node, site) ?? countApart(this.ev, body, site));
    const count = dearestOf(bodies[0]!.node === declaration ? counts : [...counts, ASSUMED]);
    // Under the type of its parameter, what it was handed may no longer be known for a model.
    if (handed && (count.assumes || count.most === 0)) return handed;
    return count.most > 0 ? count : (this.ofLostFunction(site) ?? count);
  }

  /** What has decorated or replaced a function may call it, and a model, any number of times. */
  private ofAltered(fn: ts.Node, site: ts.Node): CallCount | undefined {
    const member = ts.isPropertyDeclaration(fn.parent) ? fn.parent : fn;
    const changes = replacementsOf(this.ev.sources, memberAt(member)).map(({ parent }) => parent);
    const others = [...changes, ...decoratorsOf(member), ...decoratorsOf(member.parent).filter(this.reach.isInCode)];
    const mayCall = others.length > 0 && [fn, ...others].some(this.reach.isInCode);
    return mayCall ? uncounted("not-followed", site) : undefined;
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

  /** What is made of a schema has its callbacks, though the variable that holds it may change. */
  private ofLostSchema({ self, site }: ForeignCall): CallCount | undefined {
    return self?.kind === "unknown" && this.reach.isInSchema(self) ? uncounted("handed", site) : undefined;
  }

  /** A loop is followed for a few laps only, so what grows on each, as by `chain = chain.pipe(model)`, has no number. */
  private overLaps(count: CallCount, { self, args, site }: ForeignCall): CallCount {
    const loops = this.ev.now.repetitions.filter(({ once }) => !once);
    if (loops.length === 0 || count.most === 0) return count;
    const parts = [...(self ? [self] : []), ...args]
      .flatMap((value) => this.reach.partsOf(value))
      .flatMap((part) => (part.kind === "unknown" && part.perUse) || []);
    const grows = parts.some((part) => this.makers.get(part)?.has(site) && part.most < count.most);
    const made = grows ? uncounted("loop", site) : { ...count };
    this.makers.set(made, new Set([site, ...parts.flatMap((part) => [...(this.makers.get(part) ?? [])])]));
    for (const loop of grows ? loops : []) {
      const sites = this.growing.get(loop) ?? new Set();
      loop.grew ||= !sites.has(site);
      this.growing.set(loop, sites.add(site));
    }
    return made;
  }
}
