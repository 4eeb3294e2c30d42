// A setting is data that a function gets from around it: from the context, or from a module. It may be another after a
// pause, in the next call or the next process, though the code is the same.
import { memo } from "../../graph/collections.js";
import { isAccess, mayBeObject, symbolOf, ts, unwrap } from "../../typescript/index.js";
import type { Evaluator } from "./evaluator.js";
import { outcomesOf, ownOrigins, partsOf, singlesIn } from "./origins.js";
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
  private readonly insideOf = memo((container: Single): Single[] => singlesIn(container));

  constructor(ev: Evaluator) {
    this.ev = ev;
  }

  /** The settings that an expression reads. `isPicked`: the module chose among its contents, in a way that no origin shows. */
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
    const unknowns = [...read, ...held].filter(isUnexplained);
    const mayDiffer =
      isChosen || unknowns.some((one) => !isTool(one)) || held.some((one) => "unstable" in one && one.unstable);
    const settings = [
      ...unknowns.flatMap((one) => this.settingOf(one) ?? []),
      ...(holder && mayDiffer ? [{ path: holder, isSteady: true }] : []),
    ];
    return {
      origins: settings.map((setting) => this.origin(site, { ...setting, isPlain: !this.mayBeObject(site) })),
      isPicked:
        held.flatMap(partsOf).some(isChoiceOfKnown) ||
        (isChosen && all.some(({ kind }) => kind !== "constant" && kind !== "unknown")),
    };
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
  private settingOf(value: Unknown): Omit<Setting, "isPlain"> | undefined {
    const keys: (string | undefined)[] = [];
    let root = value;
    for (; root.owner; root = root.owner) keys.unshift(root.key);
    const path = (holder: unknown): unknown[] => [
      holder,
      ...keys.slice(0, keys.includes(undefined) ? keys.indexOf(undefined) : undefined),
    ];
    if (root.partOf !== undefined || isTool(root)) return undefined;
    if (!ts.isCallExpression(root.node) && /\bcontext(: \w+)?$/.test(root.node.getText()))
      return value === root ? undefined : { path: path("context"), isSteady: false };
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
    return home && this.ev.now.stack.includes(home) ? undefined : [declaration];
  }
}

function isUnexplained(one: Single): one is Unknown {
  return one.kind === "unknown" && one.partOf === undefined && ownOrigins(one).every(({ setting }) => setting);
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
