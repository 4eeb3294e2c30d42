// A paused node starts again when it is resumed, and so makes its calls again. This traces which calls and settings each
// value comes from, and tells `Questions` which of them are shown and which are used.
import { isAccess, isAssignment, methodOf, ts } from "../../typescript/index.js";
import type { Evaluator } from "./evaluator.js";
import { NEVER } from "./guards.js";
import { hidesChoice, isUntraced, outcomesOf, ownOrigins, singlesIn, tagged } from "./origins.js";
import { Questions, type UnstableSites } from "./questions.js";
import {
  changedBy,
  decidedBy,
  handlerOf,
  isActedOn,
  isAddress,
  isJoinedList,
  isLog,
  isOfDataLibrary,
  LEVELS,
  mayReorder,
  shapesObject,
} from "./replay-syntax.js";
import { Settings } from "./settings.js";
import { Steering } from "./steering.js";
import type { Origin, Single, Unknown, Value } from "./values.js";
import { variesAtOnce } from "./varying-calls.js";

export class Replays {
  private readonly ev: Evaluator;
  private readonly questions: Questions;
  private readonly settings: Settings;
  private readonly steering: Steering;
  /** The origins of the values that the expressions under way have been given so far. */
  private readonly seen: Origin[] = [];
  /** Those of the tests that decide whether the code at hand runs. */
  private deciding: readonly Origin[] = [];
  /** The settings that say where a call goes, of which its result shows nothing. */
  private readonly addresses = new Set<Origin>();
  /** The origins of what cannot be copied to be tagged: a container, or an unknown object by its `facts`. */
  private readonly carried = new WeakMap<object, Origin[]>();
  /** What decides whether a promise is rejected. */
  private readonly failures = new WeakMap<Single, Origin[]>();
  /** The last value before the dot of each access. */
  private readonly receivers = new Map<ts.Node, Value>();
  /** The calls whose result a replay takes from the thread. */
  private readonly saved = new Set<ts.Node>();
  /** For each `run.once` that is under way, the functions that were running when it began. */
  private readonly onces: ts.Node[][] = [];

  constructor(ev: Evaluator) {
    this.ev = ev;
    this.questions = new Questions(ev);
    this.settings = new Settings(ev);
    this.steering = new Steering(ev, () => this.loseTrackIf(true));
  }

  get variesHarmlessly(): boolean {
    return this.questions.varyHarmlessly;
  }

  get remade(): ReadonlySet<ts.Node> {
    return this.questions.remade;
  }

  unstableAt(site: ts.Node): UnstableSites | undefined {
    return this.questions.unstableAt(site);
  }

  /** The calls whose results a question shows. */
  shownAt(site: ts.Node): ts.Node[] {
    return this.questions.shownAt(site).flatMap((origin) => (origin.setting ? [] : origin.site));
  }

  /** Follows an expression. What it makes comes from all that went into it. */
  trace(node: ts.Expression, work: () => Value): Value {
    const { steering } = this;
    const [mark, steered] = [this.seen.length, steering.log.length];
    const made = work();
    const isKept = this.onces.length > 0 || this.saved.has(node);
    const given = new Set(this.seen.splice(mark));
    // The result of a call that varies shows nothing of the client that made it.
    const isCall = [...given].some(({ site, setting }) => site === node && !setting);
    const isShown = (one: Origin): boolean => !one.setting || (one.setting.isPlain && !this.addresses.has(one));
    const inner = isKept ? [] : [...given].filter((one) => !isCall || isShown(one));
    for (const single of this.singlesIn(made))
      if (single.kind === "unknown" && !single.isOfLoad)
        single.origins ??= [...new Set([...inner, ...((!isKept && ownersOrigins(single)) || [])])];
    const isRead = ts.isIdentifier(node) || isAccess(node);
    const decisive = isKept ? [] : steering.log.slice(steered);
    const worked =
      ts.isIdentifier(node) || ts.isPropertyAccessExpression(node) ? made : this.result(node, made, inner, decisive);
    const value = isRead ? this.read(node, worked) : worked;
    const origins = this.originsOf(value);
    this.seen.push(...origins);
    if (origins.length > 0 && isAddress(node)) for (const one of origins) this.addresses.add(one);
    // A failure is not saved, so a replay tries again.
    const isTriedAgain = this.saved.has(node) && this.onces.length === 0;
    const failing = isTriedAgain ? [this.settings.madeAt(node, node)] : [];
    for (const one of isRead ? [] : this.ev.singles(value))
      if (one.kind === "promise")
        this.failures.set(one, [...(this.failures.get(one) ?? []), ...failing, ...inner.filter(isOfCall)]);
    if (isAccess(node.parent) && node.parent.expression === node) this.receivers.set(node.parent, value);
    this.decide(node, value, origins);
    if (ts.isCallExpression(node) && /^Promise\.(all|any|race)/.test(node.expression.getText()))
      this.questions.note("isConcurrent");
    return value;
  }

  /** Tags what an operator or a call gives, where that is no new unknown value. `decisive` has steered the code inside it. */
  private result(node: ts.Expression, value: Value, inner: readonly Origin[], decisive: readonly Origin[]): Value {
    if (inner.length === 0 && decisive.length === 0) return value;
    // The `set` of a module's cache gives that cache, and arranges nothing.
    if (methodOf(node) === "set" && "born" in value && this.ev.isOld(value)) return value;
    const isCall = ts.isCallOrNewExpression(node);
    const isLookUp =
      ts.isElementAccessExpression(node) || (isCall && isOfDataLibrary(this.ev.sources, node.expression));
    const isWorkedOut =
      isLookUp || value.kind === "choice" || (value.kind === "constant" && !isCall && !ts.isAwaitExpression(node));
    const origins = [...(isWorkedOut ? inner : []), ...(isCall ? decisive : [])];
    if (origins.length === 0) return value;
    const held = isLookUp && isCall && outcomesOf(value).some(isUntraced) ? this.originsOf(value) : undefined;
    // A list that is cut, filtered or sorted by what varies has items that do not.
    const isArranged = held !== undefined && origins.some((one) => !one.setting?.isSteady && !held.includes(one));
    this.loseTrackIf(
      isArranged || hidesChoice(value.kind === "choice" ? this.ev.choose([[this.ev.now.guard, value]]) : value),
    );
    return tagged(value, origins);
  }

  /** Tags what a variable or a property holds, and notes it if it is used after a pause. */
  private read(node: ts.Expression, value: Value): Value {
    const receiver = value.kind === "choice" ? this.receivers.get(node) : undefined;
    const steered = [
      ...this.steering.of(node),
      ...(receiver?.kind === "choice" ? outcomesOf(receiver).flatMap(ownOrigins) : []),
    ];
    const { origins, isPicked } = this.settings.readAt(node, value);
    const all = [...steered, ...origins];
    if (this.questions.mayVary && isActedOn(this.ev.sources, node)) this.use(value, node, all);
    if (this.onces.length > 0) return origins.length > 0 ? this.settings.kept(value) : value;
    const outcomes = outcomesOf(value);
    const isHidden = steered.length > 0 && ts.isIdentifier(node) && (hidesChoice(value) || outcomes.every(isUntraced));
    const isJoined = isHidden && isJoinedList(this.ev.sources, node);
    this.loseTrackIf(isPicked || (isHidden && !isJoined));
    for (const one of outcomes) {
      if (isJoined) this.carry(one, steered);
      else if ("born" in one && this.ev.isOld(one)) this.carry(one, origins);
    }
    return tagged(value, all);
  }

  /** Notes what hangs on an expression that varies, and what a replay would skip. */
  private decide(node: ts.Expression, value: Value, origins: readonly Origin[]): void {
    const { steering, ev } = this;
    steering.follow(node);
    const target = this.onces.length > 0 ? changedBy(node) : undefined;
    if (target) this.loseTrackIf(this.onces.at(-1)!.includes(steering.homeOf(target)!));
    const failing = ev.singles(value).flatMap((one) => this.failures.get(one) ?? []);
    const varying = [...origins.filter(isOfCall), ...failing];
    if (this.onces.length === 0) steering.mayFail(node, varying);
    const handler = varying.length > 0 ? handlerOf(node) : undefined;
    if (handler) {
      steering.add(handler, varying);
      steering.caught(handler, varying);
    }
    if (origins.length === 0) return;
    if (isAssignment(node)) steering.unpacked(node.left, origins);
    const holder = isAssignment(node) ? this.receivers.get(node.left) : undefined;
    for (const one of holder ? ev.singles(holder) : []) {
      if (one.kind !== "unknown") continue;
      this.touch(node, [one], origins);
      this.carry(one.facts, origins);
      // The change may be read by another way, as an item is through its list.
      const isFollowed = rootOf(one).madeIn === ev.now.phase || ownOrigins(one).some(isOfCall);
      this.loseTrackIf(!isFollowed && origins.some(isOfCall));
    }
    this.loseTrackIf(shapesObject(node, value.kind === "choice" && outcomesOf(value).some(isUntraced)));
    for (const code of decidedBy(node)) {
      if (mayReorder(ev.sources, code, ev.now.root)) this.questions.note("hasBranched");
      steering.add(code, origins, ts.isIfStatement(node.parent));
    }
  }

  /** Follows code whose running hangs on a value. */
  under<T>(test: Value, work: () => T): T {
    const outer = this.deciding;
    this.deciding = [...outer, ...this.originsOf(test)];
    try {
      return work();
    } finally {
      this.deciding = outer;
    }
  }

  /** A value as it is assigned here. */
  assigned(value: Value): Value {
    this.loseTrackIf(this.deciding.length > 0 && outcomesOf(value).some(({ kind }) => kind === "linear"));
    return tagged(value, this.deciding);
  }

  /** Follows the function of a `run.once`, whose result a replay takes from the thread. */
  kept<T>(site: ts.Node, work: () => T): T {
    this.saved.add(site);
    this.onces.push([...this.ev.now.stack]);
    try {
      return work();
    } finally {
      this.onces.pop();
    }
  }

  /** A call of a function with no body. One that answers at once is taken to be pure if a package declares it. */
  called(site: ts.Node, args: readonly Value[], declaration: ts.Node | undefined): void {
    if (!ts.isCallOrNewExpression(site)) return;
    const { checker, sources } = this.ev;
    const name = site.expression.getText();
    const result = checker.getTypeAtLocation(site);
    const isOwn = declaration !== undefined && !declaration.getSourceFile().isDeclarationFile;
    const isAsync = !name.startsWith("Promise.") && checker.getAwaitedType(result) !== result;
    const isLikely = isAsync || variesAtOnce(site, declaration);
    const receiver = this.receivers.get(site.expression);
    // A call that may have effects has them though its result is only logged.
    const acts = (isOwn || isAsync) && !isLog(site);
    if (this.questions.mayVary && (acts || isActedOn(sources, site))) {
      // The test in a log is no use of what it reads, until it decides on such a call.
      const tests = acts ? this.steering.at(site, (code) => !isActedOn(sources, code)) : [];
      for (const value of [...args, ...(receiver ? [receiver] : [])]) this.use(value, site, tests);
    }
    if (this.onces.length > 0 || isLog(site)) return;
    const isOfPackage = declaration !== undefined && !isOwn && !sources.isLibrary(declaration);
    const given = args.flatMap((value) => this.originsOf(value));
    const varies = isOwn || isLikely;
    const stores =
      changedBy(site) !== undefined || (!varies && ts.isExpressionStatement(site.parent) && !LEVELS.test(name));
    const handed = [...(varies || isOfPackage ? args : []), ...(receiver ? [receiver] : [])];
    if (varies || (given.length > 0 && (isOfPackage || stores))) this.touch(site, handed, stores ? given : []);
    if (varies) {
      const origin = { site, isLikely };
      this.seen.push(origin);
      for (const callback of (site.arguments ?? []).filter(ts.isFunctionLike)) this.steering.add(callback, [origin]);
    } else if (isOfPackage && args.every(({ kind }) => kind === "constant"))
      this.seen.push(this.settings.madeAt(site, site.getText()));
  }

  /** A function with no body may have changed the objects that this one made and handed to it, and stored `given` there. */
  private touch(site: ts.Node, values: readonly Value[], given: readonly Origin[]): void {
    const origins = [this.settings.madeAt(site, site), ...given];
    for (const one of values.flatMap((value) => this.singlesIn(value))) {
      if (one.kind === "object" && one.open !== NEVER && !this.ev.isOld(one)) this.carry(one, origins);
      if (one.kind !== "unknown") continue;
      if (rootOf(one).madeIn === this.ev.now.phase) this.carry(rootOf(one).facts, origins);
      // What the evaluator has just put in a container, in place of what the function may have replaced.
      else if (one.node === site) one.origins ??= origins;
    }
  }

  private carry(holder: object, origins: readonly Origin[]): void {
    this.carried.set(holder, [...new Set([...(this.carried.get(holder) ?? []), ...origins])]);
  }

  asked(pause: ts.Node, question: Value, isCall = false): void {
    this.saved.add(pause);
    const around = [pause, ...this.ev.now.sites];
    const isCaught = around.some((at) => ts.findAncestor(at, ts.isCatchClause));
    this.loseTrackIf(this.steering.isAfterFailure(around));
    this.steering.reached(around);
    if (isCall) this.steering.mayFail(pause, [this.settings.madeAt(pause, pause)]);
    const isSteered = isCaught || this.steering.at(pause).length > 0;
    this.questions.add(pause, this.originsOf(question), { isCall, isSteered });
  }

  /** What a schema may put into an answer, as a default does. The functions of one that is written on the spot are not followed. */
  addedBy(schema: Value, question: Value): Origin[] {
    const isWritten = outcomesOf(schema).some((one) => one.kind === "object" && !this.ev.isOld(one));
    return this.originsOf(isWritten ? question : schema).filter(({ setting }) => !setting || setting.isPlain);
  }

  /** `more` are origins that it has beside its own. */
  use(value: Value, used: ts.Node, more: readonly Origin[] = []): void {
    this.questions.use(used, (paths) => [
      ...this.ev.singles(value, paths).flatMap((one) => this.originsOf(one)),
      ...more,
    ]);
  }

  /** Something that varies has shaped a value in a way that no origin shows. */
  private loseTrackIf(isLost: boolean): void {
    if (isLost) this.questions.note("hasLostTrack");
  }

  private originsOf(value: Value): Origin[] {
    const carried = (one: Single | undefined): Origin[] => {
      if (one?.kind !== "unknown") return (one && this.carried.get(one)) ?? [];
      return [...(this.carried.get(one.facts) ?? []), ...carried(one.owner)];
    };
    const all = new Set(this.singlesIn(value).flatMap((one) => [...ownOrigins(one), ...carried(one)]));
    return [...all].filter((one) => !this.settings.isKept(one));
  }

  private singlesIn(value: Value): Single[] {
    return singlesIn(value, (one) => "born" in one && this.ev.isOld(one));
  }
}

/** A nested pattern takes a value apart with no expression for the parts between. */
function ownersOrigins({ owner }: Unknown): readonly Origin[] | undefined {
  return owner && (owner.origins ?? ownersOrigins(owner));
}

function rootOf(value: Unknown): Unknown {
  return value.owner ? rootOf(value.owner) : value;
}

function isOfCall({ setting }: Origin): boolean {
  return !setting;
}
