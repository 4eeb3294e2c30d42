// A paused node starts again when it is resumed, and so makes its calls again. This traces which calls each value comes
// from, to find one whose result is shown in a question and then used as if it were what the person saw. Where there is
// none, an answer still holds for a question that has come out a little differently.
import { ts } from "ts-morph";
import { isPrimitive, membersOf } from "../types.js";
import type { Evaluator } from "./evaluator.js";
import { NEVER, type Guard } from "./guards.js";
import type { Origin, Single, Unknown, Value } from "./values.js";

/** The functions that give another result each time, though they wait for nothing. */
const VARIES = /(^|\.)(random\w*|getRandomValues|now|uuid\w*|v[147]|nanoid|ulid|\w+Sync)$/i;

export interface Unstable {
  made: ts.Node;
  used: ts.Node;
}

export class Replays {
  /** By the call of `interrupt`. */
  readonly unstable = new Map<ts.Node, Unstable>();
  private readonly ev: Evaluator;
  /** The origins of the values that the expressions under way have been given so far. */
  private readonly seen: Origin[] = [];
  /** Those of the tests that decide whether the code at hand runs. */
  private deciding: readonly Origin[] = [];
  /** The input of a `run.call` counts as a question, since the graph may ask about it. */
  private readonly questions: { pause: ts.Node; guard: Guard; shown: Set<Origin> }[] = [];
  private readonly settings = new Map<string, Origin>();
  private keeping = 0;
  private askings = 0;
  /** Something that varies has decided which code runs; and a question has come after that. */
  private hasBranched = false;
  private isSteered = false;
  private usesSetting = false;

  constructor(ev: Evaluator) {
    this.ev = ev;
  }

  /** Whether its questions vary, and only in ways that cannot change what an answer is used for. */
  get variesHarmlessly(): boolean {
    const isInOrder = this.askings === 1 || !this.isSteered;
    return this.questions.length > 0 && this.unstable.size === 0 && !this.usesSetting && isInOrder;
  }

  /** Follows an expression. What it makes comes from all that went into it. */
  trace(node: ts.Expression, work: () => Value): Value {
    const mark = this.seen.length;
    let value = work();
    const given = this.seen.splice(mark);
    const isCall = given.some(({ site }) => site === node);
    const inner = this.keeping > 0 ? [] : [...new Set(given)].filter(({ isSetting }) => !(isCall && isSetting));
    for (const single of this.singlesIn(value))
      if (single.kind === "unknown")
        single.origins ??= [...new Set([...inner, ...((this.keeping === 0 && single.owner?.origins) || [])])];
    const isRead = ts.isIdentifier(node) || ts.isPropertyAccessExpression(node);
    if (value.kind === "choice" && !isRead) value = tagged(value, inner);
    if (isRead && this.keeping === 0) value = this.asSetting(value, node);
    const origins = this.originsOf(value);
    this.seen.push(...origins);
    this.hasBranched ||= origins.length > 0 && decides(node);
    if ((isRead || ts.isElementAccessExpression(node)) && this.questions.length > 0 && isActedOn(node))
      this.use(value, node);
    return value;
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
    this.keeping++;
    try {
      return work();
    } finally {
      this.keeping--;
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
    const varies = isOwn || isAsync || VARIES.test(name) || (name === "Date" && args.length === 0);
    if (varies && this.keeping === 0) this.seen.push({ site });
  }

  asked(pause: ts.Node, question: Value): void {
    const shown = new Set(this.originsOf(question));
    this.askings++;
    this.isSteered ||= this.hasBranched || ts.findAncestor(pause, ts.isCatchClause) !== undefined;
    if (shown.size > 0) this.questions.push({ pause, guard: this.ev.now.guard, shown });
  }

  use(value: Value, used: ts.Node): void {
    const { ev, unstable } = this;
    for (const { pause, guard, shown } of this.questions.filter((one) => !unstable.has(one.pause))) {
      const here = ev.guards.and(guard, ev.now.guard);
      const origins = here === NEVER ? [] : ev.options(value, here).flatMap(([, single]) => this.originsOf(single));
      const both = origins.filter((one) => shown.has(one));
      const origin = both.find((one) => !one.isSetting);
      this.usesSetting ||= both.length > 0;
      if (origin) unstable.set(pause, { made: origin.site, used });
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
  const type = ev.checker.getTypeAtLocation(site).getNonNullableType();
  return membersOf(ev.checker, type).every(isPrimitive) || (value !== root && isActedOn(site) && !isCalled(site));
}

function isCalled(node: ts.Node): boolean {
  const { parent } = node;
  return ts.isPropertyAccessExpression(parent) || (ts.isCallExpression(parent) && parent.expression === node);
}

/** Whether the value of an expression decides which code runs. */
function decides(node: ts.Node): boolean {
  const { parent } = node;
  if (ts.isConditionalExpression(parent)) return parent.condition === node;
  if (ts.isBinaryExpression(parent))
    return parent.left === node && /^(&&|\|\||\?\?)/.test(parent.operatorToken.getText());
  // The callback of a list's method runs once for each item.
  if (ts.isPropertyAccessExpression(parent) && ts.isCallExpression(parent.parent))
    return parent.parent.arguments.some(ts.isFunctionLike);
  return ts.isIfStatement(parent) || ts.isSwitchStatement(parent) || ts.isIterationStatement(parent, false);
}

/** To log a value, to show it in another question or to take one key of it does nothing with the whole. */
function isActedOn(node: ts.Node): boolean {
  const { parent } = node;
  if (
    ts.isPropertyAccessExpression(parent) &&
    !(ts.isCallExpression(parent.parent) && parent.parent.expression === parent)
  )
    return false;
  const shows = (at: ts.Node): boolean =>
    ts.isCallExpression(at) && /^console\.|(^|\.)interrupt$/.test(at.expression.getText());
  return !ts.findAncestor(node, (at) => (ts.isStatement(at) ? "quit" : shows(at)));
}
