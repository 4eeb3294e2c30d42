// A setting is data that a function gets from around it: from the context, or from a module. It may be another after a
// pause, in the next call or the next process, though the code is the same.
import { memo } from "../../graph/collections.js";
import {
  descendants,
  isAccess,
  mayBeObject,
  rootOfPattern,
  sourceKey,
  symbolOf,
  ts,
  unwrap,
} from "../../typescript/index.js";
import type { Evaluator } from "./evaluator.js";
import { outcomesOf, ownOrigins, partsOf, singlesIn, tagged } from "./origins.js";
import { isOfDataLibrary } from "./replay-syntax.js";
import type { Origin, Setting, Single, Unknown, Value } from "./values.js";

/** What is made so holds no data of the program's own. */
const IS_A_TOOL = /^(new Intl\.|new RegExp\b|\/)/;

/** Whether two origins are the same, or one setting holds the other. */
export function overlap(a: Origin, b: Origin): boolean {
  const [one, other] = [a.setting?.path, b.setting?.path];
  if (!one || !other) return a === b;
  return one.every((step, at) => at >= other.length || step === other[at]);
}

export class Settings {
  private readonly ev: Evaluator;
  /** Each place gives the same origins each time, so that a loop does not add to them. */
  private readonly known = new Map<ts.Node, Origin[]>();
  /** Whether the standard library makes a value of literals alone, as it does a prompt that is joined from lines. */
  private readonly isWrittenOut = memo((node: ts.Node): boolean => {
    if (!ts.isCallExpression(node) || !isOfDataLibrary(this.ev.sources, node.expression)) return false;
    return descendants(node, ts.isIdentifier).every(
      (name) => ts.isPropertyAccessExpression(name.parent) && name.parent.name === name,
    );
  });
  private readonly insideOf = memo((container: Single): Single[] => singlesIn(container));
  /** Marks a setting that was read inside a `run.once`. It is the origin of nothing. */
  private mark: Origin | undefined;

  constructor(ev: Evaluator) {
    this.ev = ev;
  }

  /** The settings that an expression reads. `isPicked`: what is taken from it may differ, in a way that no origin shows. */
  readAt(site: ts.Node, value: Value): { origins: Origin[]; isPicked: boolean } {
    const { parent } = site;
    const isCallee = (at: ts.Node): boolean => ts.isCallOrNewExpression(at.parent) && at.parent.expression === at;
    const all = outcomesOf(value);
    const holder = this.holderOf(site);
    const isChosen = holder !== undefined && !ts.isElementAccessExpression(site) && isChoiceOfKnown(value);
    // To take one key of an object reads nothing else of it.
    const isWhole = !isCallee(site) && !(ts.isPropertyAccessExpression(parent) && !isCallee(parent));
    const old = isWhole ? all.filter((one) => "born" in one && this.ev.isOld(one)) : [];
    const held = old.flatMap(this.insideOf);
    const read = isWhole || (!isCallee(site) && !this.mayBeObject(site)) ? all : [];
    const unknowns = [...read, ...held]
      .filter(isUnexplained)
      .filter((one) => !one.isOfLoad || !this.isWrittenOut(one.node));
    const isChanged = held.some((one) => "unstable" in one && one.unstable);
    const mayDiffer = isChosen || isChanged || unknowns.some((one) => !isTool(one));
    const settings = [
      ...unknowns.flatMap((one) => this.settingOf(one, site) ?? []),
      ...(holder && mayDiffer ? [{ path: holder, isSteady: true }] : []),
    ];
    return {
      origins: settings.map((setting) => this.origin(site, { ...setting, isPlain: !this.mayBeObject(site) })),
      isPicked:
        (isChanged && this.isUnpacked(site)) ||
        held.flatMap(partsOf).some(isChoiceOfKnown) ||
        (isChosen && all.some(({ kind }) => kind !== "constant" && kind !== "unknown")),
    };
  }

  /** A setting as a `run.once` saves it. To read it again is to read no setting. */
  kept(value: Value): Value {
    this.mark ??= { site: this.ev.now.root! };
    return tagged(value, [this.mark]);
  }

  isKept(origin: Origin): boolean {
    return origin === this.mark;
  }

  /** What a call that is taken to be pure may give all the same: a package's own setting, or a change to an object. */
  madeAt(site: ts.Node, name: unknown): Origin {
    return this.origin(site, { path: [name], isPlain: name !== site && !this.mayBeObject(site), isSteady: true });
  }

  private origin(site: ts.Node, setting: Setting): Origin {
    const made = { site, setting };
    const known = this.known.get(site) ?? [];
    this.known.set(site, known);
    const same = known.find((one) => one.setting!.path.length === setting.path.length && overlap(one, made));
    if (!same) known.push(made);
    return same ?? made;
  }

  private mayBeObject(site: ts.Node): boolean {
    return mayBeObject(this.ev.checker, this.ev.checker.getTypeAtLocation(site));
  }

  /** By where a value comes from, so under whatever name it goes now. */
  private settingOf(value: Unknown, site: ts.Node): Omit<Setting, "isPlain"> | undefined {
    const keys: (string | undefined)[] = [];
    let root = value;
    for (; root.owner; root = root.owner) keys.unshift(root.key);
    const path = (holder: unknown): unknown[] => [
      holder,
      ...keys.slice(0, keys.includes(undefined) ? keys.indexOf(undefined) : undefined),
    ];
    if (root.partOf !== undefined || isTool(root)) return undefined;
    if (isContext(root.node))
      return value === root && !isCopied(site) ? undefined : { path: path("context"), isSteady: false };
    const declaration = ts.isIdentifier(root.node) ? symbolOf(this.ev, root.node)?.valueDeclaration : undefined;
    if (!declaration || ts.findAncestor(declaration, ts.isFunctionLike))
      return root.isOfLoad ? { path: path(root.node), isSteady: true } : undefined;
    const isOfPackage = declaration.getSourceFile().isDeclarationFile;
    // Such as `Math`, or the functions of a package under one name.
    if (isOfPackage && value === root && this.mayBeObject(root.node)) return undefined;
    return { path: path(declaration), isSteady: isOfPackage };
  }

  /** By how an expression is written: a variable of the project's from outside the functions that run, and its keys. */
  private holderOf(site: ts.Node): unknown[] | undefined {
    if (isAccess(site)) {
      const base = unwrap(site.expression);
      const outer = this.holderOf(base);
      const isKeyed = ts.isPropertyAccessExpression(site) && !ts.isElementAccessExpression(base);
      return outer && isKeyed ? [...outer, site.name.text] : outer;
    }
    const declaration = ts.isIdentifier(site) ? symbolOf(this.ev, site)?.valueDeclaration : undefined;
    if (!declaration || declaration.getSourceFile().isDeclarationFile) return undefined;
    const home = ts.findAncestor(declaration.parent, ts.isFunctionLike);
    return home && this.ev.now.stack.includes(home) ? this.aliasedBy(declaration, site) : [declaration];
  }

  /** A constant of the function's own may be another name for such a variable, or for a part of one. */
  private aliasedBy(declaration: ts.Node, site: ts.Node): unknown[] | undefined {
    const whole = ts.isBindingElement(declaration) ? rootOfPattern(declaration) : declaration;
    if (!ts.isVariableDeclaration(whole) || !(whole.parent.flags & ts.NodeFlags.Const)) return undefined;
    // Constants that name each other must not be followed in a circle.
    const source = whole.initializer && whole.end <= site.pos ? unwrap(whole.initializer) : undefined;
    // What is looked up in a table is chosen here, and not by the module.
    const outer = source && !ts.isElementAccessExpression(source) ? this.holderOf(source) : undefined;
    const isKey =
      ts.isObjectBindingPattern(whole.name) &&
      declaration.parent === whole.name &&
      ts.isBindingElement(declaration) &&
      !declaration.dotDotDotToken;
    return outer && isKey ? [...outer, sourceKey(declaration)] : outer;
  }

  /** Whether an argument goes to a parameter that is a pattern. */
  private isUnpacked(site: ts.Node): boolean {
    const call = site.parent;
    if (!ts.isCallExpression(call)) return false;
    const parameters = this.ev.checker.getResolvedSignature(call)?.parameters;
    const parameter = parameters?.[call.arguments.indexOf(site as ts.Expression)]?.valueDeclaration;
    if (!parameter || parameter.getSourceFile().isDeclarationFile) return false;
    return ts.isParameterDeclaration(parameter) && !ts.isIdentifier(parameter.name);
  }
}

function isUnexplained(one: Single): one is Unknown {
  return one.kind === "unknown" && one.partOf === undefined && ownOrigins(one).every(({ setting }) => setting);
}

/** Whether all of an object is read, where it could otherwise just be handed on. */
function isCopied({ parent }: ts.Node): boolean {
  const reads = ts.isCallExpression(parent) && /^(JSON|Object)\./.test(parent.expression.getText());
  return reads || ts.isSpreadAssignment(parent);
}

function isContext(node: ts.Node): boolean {
  if (ts.isBindingElement(node.parent) && sourceKey(node.parent) === "context") return true;
  return !ts.isCallExpression(node) && /\bcontext(: \w+|"\])?$/.test(node.getText());
}

function isTool({ node }: Unknown): boolean {
  return IS_A_TOOL.test(node.getText());
}

function isChoiceOfKnown(value: Value): boolean {
  return (
    value.kind === "choice" &&
    value.options.filter(([, { kind }]) => kind !== "unknown" && kind !== "absent").length > 1
  );
}
