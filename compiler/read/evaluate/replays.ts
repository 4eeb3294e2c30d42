// A paused node starts again when it is resumed, and so makes its calls again. This traces which calls each value comes
// from, to find one whose result is shown in a question and then used as if it were what the person saw. Where there is
// none, an answer still holds for a question that has come out a little differently.
import { isAccess, isAssignment, ts } from "../../typescript/index.js";
import type { Evaluator } from "./evaluator.js";
import { NEVER, type Guard } from "./guards.js";
import { hidesChoice, isUntraced, outcomesOf, ownOrigins, singlesIn, tagged } from "./origins.js";
import {
  changedBy,
  decidedBy,
  handlerOf,
  isActedOn,
  isOfDataLibrary,
  mayReorder,
  shapesObject,
} from "./replay-syntax.js";
import { overlap, Settings } from "./settings.js";
import { Steering } from "./steering.js";
import type { Origin, Single, Unknown, Value } from "./values.js";

/** The functions that give another result each time, though they wait for nothing. */
const VARIES = /(^|\.)(random\w*|getRandomValues|now|uptime|hrtime(\.bigint)?|uuid\w*|v[147]|nanoid|ulid|\w+Sync)$/i;

export interface UnstableSites {
  made: ts.Node;
  /** Absent where no use was found, and none can be ruled out. */
  used?: ts.Node;
}

export class Replays {
  /** By the call of `interrupt` or of `run.call`. */
  private readonly unstable = new Map<ts.Node, UnstableSites>();
  /** The `run.call`s with an input that is made again, and is used after a pause. */
  readonly remade = new Set<ts.Node>();
  private readonly ev: Evaluator;
  private readonly settings: Settings;
  private readonly steering: Steering;
  /** The origins of the values that the expressions under way have been given so far. */
  private readonly seen: Origin[] = [];
  /** Those of the tests that decide whether the code at hand runs. */
  private deciding: readonly Origin[] = [];
  /** The input of a `run.call` counts as a question, since the graph may ask about it. */
  private readonly questions: { pause: ts.Node; guard: Guard; shown: Origin[]; isCall: boolean }[] = [];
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
  private askings = 0;
  /** Something that varies has decided which code runs; and a question has come after that. */
  private hasBranched = false;
  private isSteered = false;
  private isRepeated = false;
  private isConcurrent = false;
  private usesSetting = false;
  /** Something that varies has shaped a value in a way that is not traced; and a question has come after that. */
  private hasLostTrack = false;
  private isInDoubt = false;

  constructor(ev: Evaluator) {
    this.ev = ev;
    this.settings = new Settings(ev);
    this.steering = new Steering(ev);
  }

  /** Whether its questions vary, and only in ways that cannot change what an answer is used for. */
  get variesHarmlessly(): boolean {
    const varies = this.questions.some(({ shown }) => shown.some(({ setting }) => !setting?.isSteady));
    const mayMix = this.isSteered || this.isConcurrent || (this.isRepeated && this.hasBranched);
    const isInOrder = (this.askings === 1 && !this.isRepeated) || !mayMix;
    return varies && this.unstable.size === 0 && !this.usesSetting && !this.isInDoubt && isInOrder;
  }

  /** Why a question may come out differently, in a node whose answers are not matched by order. */
  unstableAt(site: ts.Node): UnstableSites | undefined {
    const made = this.originsAt(site).find(({ isLikely }) => isLikely)?.site;
    return this.unstable.get(site) ?? (made && this.unstable.size === 0 ? { made } : undefined);
  }

  /** The calls whose results a question shows. */
  shownAt(site: ts.Node): ts.Node[] {
    return this.originsAt(site).flatMap((origin) => (origin.setting ? [] : origin.site));
  }

  private originsAt(site: ts.Node): Origin[] {
    return this.questions.flatMap(({ pause, shown }) => (pause === site ? shown : []));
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
    const inner = isKept ? [] : [...given].filter(({ setting }) => !isCall || !setting || setting.isPlain);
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
    for (const one of this.ev.singles(value))
      if (one.kind === "promise" && !isRead) this.failures.set(one, [...(this.failures.get(one) ?? []), ...inner]);
    if (isAccess(node.parent) && node.parent.expression === node) this.receivers.set(node.parent, value);
    this.decide(node, value, origins);
    this.isConcurrent ||= ts.isCallExpression(node) && /^Promise\.(all|any|race)/.test(node.expression.getText());
    return value;
  }

  /** Tags what an operator or a call gives, where that is no new unknown value. `decisive` has steered the code inside it. */
  private result(node: ts.Expression, value: Value, inner: readonly Origin[], decisive: readonly Origin[]): Value {
    if (inner.length === 0 && decisive.length === 0) return value;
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
    this.hasLostTrack ||=
      isArranged || hidesChoice(value.kind === "choice" ? this.ev.choose([[this.ev.now.guard, value]]) : value);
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
    const isHidden =
      steered.length > 0 && ts.isIdentifier(node) && (hidesChoice(value) || outcomesOf(value).every(isUntraced));
    if (this.questions.length > 0 && isActedOn(this.ev.sources, node)) this.use(value, node, all);
    if (this.onces.length > 0) return value;
    this.hasLostTrack ||= isPicked || isHidden;
    for (const one of outcomesOf(value)) if ("born" in one && this.ev.isOld(one)) this.carry(one, origins);
    return tagged(value, all);
  }

  /** Notes what hangs on an expression that varies, and what a replay would skip. */
  private decide(node: ts.Expression, value: Value, origins: readonly Origin[]): void {
    const { steering, ev } = this;
    steering.follow(node);
    const target = this.onces.length > 0 ? changedBy(node) : undefined;
    if (target) this.hasLostTrack ||= this.onces.at(-1)!.includes(steering.homeOf(target)!);
    const failing = ev.singles(value).flatMap((one) => this.failures.get(one) ?? []);
    const varying = [...origins, ...failing].filter(({ setting }) => !setting);
    if (this.onces.length === 0) steering.mayFail(node, varying);
    const handler = varying.length > 0 ? handlerOf(node) : undefined;
    if (handler) steering.add(handler, varying);
    if (origins.length === 0) return;
    const holder = isAssignment(node) ? this.receivers.get(node.left) : undefined;
    if (holder?.kind === "unknown") this.touch(node, [holder], origins);
    this.hasLostTrack ||= shapesObject(node, value.kind === "choice" && outcomesOf(value).some(isUntraced));
    for (const code of decidedBy(node)) {
      this.hasBranched ||= mayReorder(code, ev.now.root);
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
    this.hasLostTrack ||= this.deciding.length > 0 && outcomesOf(value).some(({ kind }) => kind === "linear");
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
    const isClock = /^Date$|DateTimeFormat.*\.format$/s.test(name) && args.length === 0;
    const isLikely = isAsync || isClock || VARIES.test(name);
    const receiver = this.receivers.get(site.expression);
    // A call that may have effects has them though its result is only logged.
    if (this.questions.length > 0 && (isOwn || isAsync || isActedOn(sources, site)))
      for (const value of [...args, ...(receiver ? [receiver] : [])])
        this.use(value, site, isOwn || isAsync ? this.steering.at(site) : []);
    if (this.onces.length > 0) return;
    const isOfPackage = declaration !== undefined && !isOwn && !sources.isLibrary(declaration);
    const given = args.flatMap((value) => this.originsOf(value));
    const varies = isOwn || isLikely;
    const stores = changedBy(site) !== undefined || (!varies && ts.isExpressionStatement(site.parent));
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
    const origins = this.originsOf(question);
    const shown = origins.filter(({ isHanded }) => !isHanded);
    this.saved.add(pause);
    this.askings++;
    this.isRepeated ||= this.ev.now.repetitions.some(({ once }) => !once);
    this.isInDoubt ||= this.hasLostTrack || this.steering.hasLostTrack || origins.some(({ isHanded }) => isHanded);
    const isCaught = [pause, ...this.ev.now.sites].some((at) => ts.findAncestor(at, ts.isCatchClause));
    this.isSteered ||= this.hasBranched || isCaught || this.steering.at(pause).length > 0;
    if (shown.length > 0) this.questions.push({ pause, guard: this.ev.now.guard, shown, isCall });
  }

  /** What a schema may put into an answer, as a default does. The functions of one that is written on the spot are not followed. */
  addedBy(schema: Value, question: Value): Origin[] {
    const isWritten = outcomesOf(schema).some((one) => one.kind === "object" && !this.ev.isOld(one));
    return this.originsOf(isWritten ? question : schema).filter(({ setting }) => !setting || setting.isPlain);
  }

  /** `more` are origins that it has beside its own. */
  use(value: Value, used: ts.Node, more: readonly Origin[] = []): void {
    const { ev, unstable } = this;
    for (const { pause, guard, shown, isCall } of this.questions) {
      if (isCall ? this.remade.has(pause) : unstable.has(pause)) continue;
      const here = ev.guards.and(guard, ev.now.guard);
      if (here === NEVER) continue;
      const origins = [...ev.singles(value, here).flatMap((single) => this.originsOf(single)), ...more];
      const both = origins.filter((one) => shown.some((other) => overlap(one, other)));
      const origin = both.find((one) => !one.setting);
      this.usesSetting ||= both.length > 0;
      if (origin) unstable.set(pause, { made: origin.site, used });
      if (origin && isCall && ev.guards.and(here, ev.now.paused) !== NEVER) this.remade.add(pause);
    }
  }

  private originsOf(value: Value): Origin[] {
    const carried = (one: Single | undefined): Origin[] => {
      if (one?.kind !== "unknown") return (one && this.carried.get(one)) ?? [];
      return [...(this.carried.get(one.facts) ?? []), ...carried(one.owner)];
    };
    return [...new Set(this.singlesIn(value).flatMap((one) => [...ownOrigins(one), ...carried(one)]))];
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
