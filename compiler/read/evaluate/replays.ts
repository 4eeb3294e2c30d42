// A paused node starts again when it is resumed, and so makes its calls again. This traces which calls each value comes
// from, to find one whose result is shown in a question and then used as if it were what the person saw. Where there is
// none, an answer still holds for a question that has come out a little differently.
import { mayBeObject, ts } from "../../typescript/index.js";
import type { Evaluator } from "./evaluator.js";
import { NEVER, type Guard } from "./guards.js";
import { changes, decidedBy, hangingOn, isActedOn, mayReorder } from "./replay-syntax.js";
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
  /** The origins of the values that the expressions under way have been given so far. */
  private readonly seen: Origin[] = [];
  /** Those of the tests that decide whether the code at hand runs. */
  private deciding: readonly Origin[] = [];
  /** The input of a `run.call` counts as a question, since the graph may ask about it. */
  private readonly questions: { pause: ts.Node; guard: Guard; shown: Set<Origin>; isCall: boolean }[] = [];
  private readonly settings = new Map<string, Origin>();
  private onceDepth = 0;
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
  }

  /** Whether its questions vary, and only in ways that cannot change what an answer is used for. */
  get variesHarmlessly(): boolean {
    const mayMix = this.isSteered || this.isConcurrent || (this.isRepeated && this.hasBranched);
    const isInOrder = (this.askings === 1 && !this.isRepeated) || !mayMix;
    return this.questions.length > 0 && this.unstable.size === 0 && !this.usesSetting && !this.isInDoubt && isInOrder;
  }

  /** Why a question may come out differently, in a node whose answers are not matched by order. */
  unstableAt(site: ts.Node): UnstableSites | undefined {
    const shown = this.questions.flatMap((one) => (one.pause === site ? [...one.shown] : []));
    const made = shown.find(({ isLikely }) => isLikely)?.site;
    return this.unstable.get(site) ?? (made && this.unstable.size === 0 ? { made } : undefined);
  }

  /** The calls whose results a question shows. */
  shownAt(site: ts.Node): ts.Node[] {
    const shown = this.questions.flatMap((one) => (one.pause === site ? [...one.shown] : []));
    return shown.filter(({ isSetting }) => !isSetting).map((origin) => origin.site);
  }

  /** Follows an expression. What it makes comes from all that went into it. */
  trace(node: ts.Expression, work: () => Value): Value {
    const mark = this.seen.length;
    let value = work();
    const given = this.seen.splice(mark);
    const isCall = given.some(({ site }) => site === node);
    const inner = this.onceDepth > 0 ? [] : [...new Set(given)].filter(({ isSetting }) => !(isCall && isSetting));
    for (const single of this.singlesIn(value))
      if (single.kind === "unknown")
        single.origins ??= [...new Set([...inner, ...((this.onceDepth === 0 && ownersOrigins(single)) || [])])];
    const isRead = ts.isIdentifier(node) || ts.isPropertyAccessExpression(node);
    if (value.kind === "choice" && !isRead) value = tagged(value, inner);
    if (isRead && this.onceDepth === 0) value = this.asSetting(value, node);
    const origins = this.originsOf(value);
    this.seen.push(...origins);
    if (origins.length > 0) this.decide(node);
    const isPicked = inner.length > 0 && !isRead && value.kind === "choice";
    this.hasLostTrack ||= isPicked && this.ev.options(value).filter(([, one]) => isUntraced(one)).length > 1;
    this.isConcurrent ||= ts.isCallExpression(node) && /^Promise\.(all|any|race)/.test(node.expression.getText());
    if ((isRead || ts.isElementAccessExpression(node)) && this.questions.length > 0 && isActedOn(node))
      this.use(value, node);
    return value;
  }

  /** Notes what hangs on an expression that varies. */
  private decide(node: ts.Node): void {
    const { checker, now } = this.ev;
    const isTraced = ({ right }: ts.BinaryExpression): boolean =>
      ts.isIfStatement(node.parent) && !mayBeObject(checker, checker.getTypeAtLocation(right));
    for (const code of decidedBy(node)) {
      this.hasBranched ||= mayReorder(code, now.root);
      this.hasLostTrack ||= changes(code, isTraced);
    }
  }

  private asSetting(value: Value, site: ts.Node): Value {
    if (value.kind !== "unknown" || value.origins?.length || !isSetting(this.ev, value, site)) return value;
    const name = value.key ?? site.getText();
    if (!this.settings.has(name)) this.settings.set(name, { site, isSetting: true });
    return tagged(value, [this.settings.get(name)!]);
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
    return tagged(value, this.deciding);
  }

  /** Follows the function of a `run.once`, whose result a replay takes from the thread. */
  kept<T>(work: () => T): T {
    this.onceDepth++;
    try {
      return work();
    } finally {
      this.onceDepth--;
    }
  }

  /** A call of a function with no body. One that answers at once is taken to be pure if a package declares it. */
  called(site: ts.Node, args: readonly Value[], declaration: ts.Node | undefined): void {
    if (!ts.isCallExpression(site) && !ts.isNewExpression(site)) return;
    if (this.questions.length > 0 && isActedOn(site)) for (const value of args) this.use(value, site);
    const { checker } = this.ev;
    const name = site.expression.getText();
    const result = checker.getTypeAtLocation(site);
    const isOwn = declaration !== undefined && !declaration.getSourceFile().isDeclarationFile;
    const isAsync = !name.startsWith("Promise.") && checker.getAwaitedType(result) !== result;
    const isClock = /^Date$|DateTimeFormat.*\.format$/s.test(name) && args.length === 0;
    const isLikely = isAsync || isClock || VARIES.test(name);
    if ((!isOwn && !isLikely) || this.onceDepth > 0) return;
    this.seen.push({ site, isLikely });
    this.hasLostTrack ||= hangingOn(site).some((code) => changes(code));
  }

  asked(pause: ts.Node, question: Value, isCall = false): void {
    const origins = this.originsOf(question);
    const shown = new Set(origins.filter(({ isHanded }) => !isHanded));
    this.askings++;
    this.isRepeated ||= this.ev.now.repetitions.some(({ once }) => !once);
    this.isInDoubt ||= this.hasLostTrack || origins.some(({ isHanded }) => isHanded);
    this.isSteered ||= this.hasBranched || ts.findAncestor(pause, ts.isCatchClause) !== undefined;
    if (shown.size > 0) this.questions.push({ pause, guard: this.ev.now.guard, shown, isCall });
  }

  use(value: Value, used: ts.Node): void {
    const { ev, unstable } = this;
    for (const { pause, guard, shown, isCall } of this.questions) {
      if (isCall ? this.remade.has(pause) : unstable.has(pause)) continue;
      const here = ev.guards.and(guard, ev.now.guard);
      const origins = here === NEVER ? [] : ev.singles(value, here).flatMap((single) => this.originsOf(single));
      const both = origins.filter((one) => shown.has(one));
      const origin = both.find((one) => !one.isSetting);
      this.usesSetting ||= both.length > 0;
      if (origin) unstable.set(pause, { made: origin.site, used });
      if (origin && isCall && ev.guards.and(here, ev.now.paused) !== NEVER) this.remade.add(pause);
    }
  }

  private originsOf(value: Value): Origin[] {
    return [...new Set(this.singlesIn(value).flatMap((single) => ("origins" in single && single.origins) || []))];
  }

  private singlesIn(value: Value): Single[] {
    const found = new Set<Value>([value]);
    for (const one of found)
      for (const part of "born" in one && this.ev.isOld(one) ? [] : partsOf(one)) found.add(part);
    return [...found].filter((one) => one.kind !== "choice");
  }
}

/** A nested pattern takes a value apart with no expression for the parts between. */
function ownersOrigins({ owner }: Unknown): readonly Origin[] | undefined {
  return owner && (owner.origins ?? ownersOrigins(owner));
}

function partsOf(value: Value): Value[] {
  switch (value.kind) {
    case "choice":
      return value.options.map(([, single]) => single);
    case "object":
      return [...[...value.properties.values()].map((property) => property.value), ...(value.others ?? [])];
    case "list":
      return value.items.map((item) => item.value);
    case "goto":
      return [value.to, value.update];
    case "send":
      return [value.payload];
    case "promise":
    case "overwrite":
      return [value.value];
    default:
      return [];
  }
}

function tagged(value: Value, origins: readonly Origin[]): Value {
  const tag = (single: Single): Single =>
    single.kind === "constant" || single.kind === "unknown"
      ? { ...single, origins: [...new Set([...(single.origins ?? []), ...origins])] }
      : single;
  if (origins.length === 0) return value;
  return value.kind === "choice"
    ? { kind: "choice", options: value.options.map(([guard, single]) => [guard, tag(single)]) }
    : tag(value);
}

/** Whether a value is plain data in the context, or in a variable of a module that can change. */
function isSetting(ev: Evaluator, value: Unknown, site: ts.Node): boolean {
  let root = value;
  while (root.owner) root = root.owner;
  if (root.partOf !== undefined || ts.isCallExpression(root.node)) return false;
  const declaration = ts.isIdentifier(root.node)
    ? ev.checker.getSymbolAtLocation(root.node)?.valueDeclaration
    : root.node;
  const isOfModule = declaration !== undefined && !ts.findAncestor(declaration, ts.isFunctionLike);
  if (!isOfModule && !/\bcontext(: \w+)?$/.test(root.node.getText())) return false;
  const isCallee = ts.isCallExpression(site.parent) && site.parent.expression === site;
  return (
    !mayBeObject(ev.checker, ev.checker.getTypeAtLocation(site)) || (value !== root && isActedOn(site) && !isCallee)
  );
}

/** Only a plain value or an unknown one says what it comes from. */
function isUntraced({ kind }: Single): boolean {
  return kind !== "constant" && kind !== "unknown" && kind !== "absent";
}
