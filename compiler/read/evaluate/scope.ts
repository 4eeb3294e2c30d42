// Finds what a name stands for: a local variable, or a declaration in this or another module.
import { homeOf, isBinding, isVar, rootOfPattern, symbolOf, ts } from "../../typescript/index.js";
import type { Binding } from "../../typescript/index.js";
import { isReassigned } from "./changes.js";
import { inPlaceOf } from "./decorators.js";
import { readsLate } from "./deferred.js";
import { intrinsic } from "./dsl.js";
import { markEscaped } from "./escaped.js";
import type { Evaluator } from "./evaluator.js";
import { evaluate } from "./expressions.js";
import { ALWAYS, TooComplex } from "./guards.js";
import { markChanges } from "./modules.js";
import { bindPattern } from "./patterns.js";
import { isReplaced } from "./replaced.js";
import { constant, newScope, UNDEFINED, type Scope, type Slot, type Value } from "./values.js";

const GLOBALS = new Map([
  ["undefined", undefined],
  ["Infinity", Infinity],
  ["NaN", NaN],
]);

export function findSlot(scope: Scope | undefined, declaration: ts.Node | undefined): Slot | undefined {
  for (let at = scope; at && declaration; at = at.parent)
    if (at.slots.has(declaration)) return at.slots.get(declaration);
  return undefined;
}

export function lookUp(ev: Evaluator, name: ts.Identifier, scope: Scope | undefined): Value {
  const symbol = symbolOf(ev, name);
  const declaration = symbol?.valueDeclaration;
  if (GLOBALS.has(name.text) && (!declaration || ev.sources.isLibrary(declaration))) {
    return constant(GLOBALS.get(name.text), name);
  }
  if (!symbol || !declaration) return ev.unknown(name);
  const slot = findSlot(scope, declaration);
  if (!slot) return valueOfSymbol(ev, symbol, name, scope);
  if (ev.isOld(slot) && isReassigned(ev.sources, declaration, "in a closure")) return declaredOnly(ev, symbol, name);
  if (slot.volatile) {
    // It may still hold a container that has other names, which must see what is done to it under this one.
    if (!ev.dialect) markEscaped(ev, [slot.value]);
    return declaredOnly(ev, symbol, name);
  }
  if (readsLate(ev, slot, declaration, name)) return ev.anyOf([slot.value, declaredOnly(ev, symbol, name)]);
  if (ev.isOld(slot) && !slot.isSearched && !ev.dialect) {
    // What a factory does itself has been followed. The functions that it hands out may be called by anything.
    slot.isSearched = true;
    markChanges(
      ev,
      declaration,
      slot.value,
      ({ site }) =>
        homeOf(site) !== homeOf(declaration) && homeOf(site) !== undefined && isWithin(site, homeOf(declaration)),
    );
  }
  return slot.value;
}

function isWithin(node: ts.Node, outer: ts.Node | undefined): boolean {
  return ts.findAncestor(node, (at) => at === outer) !== undefined;
}

/** TypeScript narrows a variable as if no closure assigned it, so only the declared type can be trusted. */
function declaredOnly(ev: Evaluator, symbol: Binding, site: ts.Node): Value {
  return ev.ofType(site, () => ev.checker.getTypeOfSymbol(symbol), { settled: true });
}

export function valueOfSymbol(ev: Evaluator, symbol: Binding, site: ts.Node, scope?: Scope): Value {
  const declaration = symbol.valueDeclaration;
  if (!declaration) return ev.unknown(site);
  const builtIn = ev.sources.isGraphc(declaration) ? intrinsic(ev, symbol) : ev.dialect?.resolve(symbol, site);
  if (builtIn) return builtIn;
  const implementation = symbol.declarations?.find((one) => ts.isFunctionDeclaration(one) && one.body);
  const fn = implementation && ({ kind: "function", node: implementation as ts.FunctionDeclaration, scope } as const);
  if (!ev.dialect && isReplaced(ev.sources, declaration)) return inPlaceOf(ev, declaration, fn);
  if (ts.isEnumMember(declaration)) {
    const value = ev.checker.getConstantValue(declaration);
    return value === undefined ? ev.unknown(site) : constant(value, site);
  }
  if (fn) return fn;
  // The symbol of a JSON file is its data, and not a list of exports.
  if (ts.isSourceFile(declaration) && declaration.fileName.endsWith(".json")) return ev.unknown(site);
  const isModule = ts.isSourceFile(declaration) && (!declaration.isDeclarationFile || ev.sources.isGraphc(declaration));
  if (isModule || ts.isEnumDeclaration(declaration)) {
    return atLoadTime(ev, declaration, site, () => namespaceOf(ev, symbol, site));
  }
  if (declaration.getSourceFile().isDeclarationFile || ts.getCombinedModifierFlags(declaration) & AMBIENT) {
    const isConst = ts.isVariableDeclaration(declaration) && ts.getCombinedNodeFlags(declaration) & ts.NodeFlags.Const;
    const literal = isConst ? ev.checker.literalOf(ev.checker.getTypeOfSymbol(symbol)) : undefined;
    return literal ? constant(literal.value, site) : ev.unknown(site);
  }
  if (ts.isClassLikeDeclaration(declaration) || ts.isFunctionExpression(declaration)) {
    return { kind: "function", node: declaration, scope };
  }
  if (ts.isExportAssignment(declaration)) {
    return atLoadTime(ev, declaration, site, () => {
      const value = evaluate(ev, declaration.expression, undefined);
      markChanges(ev, declaration, value);
      return value;
    });
  }
  const root = ts.isBindingElement(declaration) ? rootOfPattern(declaration) : declaration;
  if (!ts.isVariableDeclaration(root) || !root.initializer || ts.findAncestor(root, ts.isFunctionLike)) {
    return declaredOnly(ev, symbol, site);
  }
  // A `var` may be declared again, or in a block that does not run.
  const isUnsure =
    isVar(root) && (symbol.declarations!.filter(isVar).length > 1 || ts.isBlock(root.parent.parent.parent));
  if (isUnsure || isReassigned(ev.sources, declaration, "anywhere")) return declaredOnly(ev, symbol, site);
  return atLoadTime(ev, declaration, site, () => {
    const own = newScope(undefined, true);
    bindPattern(ev, root.name, evaluate(ev, root.initializer!, undefined), own);
    const value = own.slots.get(declaration)?.value ?? UNDEFINED;
    markChanges(ev, declaration, value);
    return value;
  });
}

/** A module or an enum as an object. Members are evaluated when they are used, since modules may import each other. */
function namespaceOf(ev: Evaluator, namespace: Binding, site: ts.Node): Value {
  const { checker } = ev;
  const object = ev.object(site);
  const members = [...checker.exportsOf(namespace)];
  if (!isBinding(namespace, "Enum")) members.sort((a, b) => (a.name < b.name ? -1 : 1));
  for (const member of members) {
    const symbol = checker.targetOf(member);
    const declaration = symbol.valueDeclaration;
    if (!declaration) continue;
    // A numeric enum also maps its values back to its names.
    if (ts.isEnumMember(declaration) && typeof checker.getConstantValue(declaration) !== "string") object.open = ALWAYS;
    const node = ts.getNameOfDeclaration(declaration) ?? site;
    object.properties.set(member.name, {
      get value(): Value {
        return valueOfSymbol(ev, symbol, node);
      },
      // `valueOfSymbol` finds every assignment by syntax.
      set value(_: Value) {},
      born: object.born,
      node,
      type: () => checker.getTypeOfSymbol(symbol),
    });
  }
  return object;
}

const AMBIENT = ts.ModifierFlags.Ambient;

export function atLoadTime(ev: Evaluator, declaration: ts.Node, site: ts.Node, work: () => Value): Value {
  if (!ev.constants.has(declaration)) {
    ev.constants.set(declaration, undefined);
    try {
      ev.constants.set(declaration, ev.activate(undefined, work));
    } catch (error) {
      if (!(error instanceof TooComplex)) throw error;
      ev.constants.set(declaration, ev.unknown(site));
    }
  }
  return ev.constants.get(declaration) ?? ev.unknown(site, { circular: true });
}
