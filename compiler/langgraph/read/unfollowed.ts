// Code that runs at load time and is not followed to its end may still fill a list or set a field. What it could change
// must not be read as it was left: a loop over a half-filled list would make a part of a graph look like the whole.
import { memo } from "../../graph/collections.js";
import {
  baseOf,
  descendants,
  hasBody,
  isAccess,
  methodOf,
  symbolOf,
  syntaxPart,
  ts,
  unwrap,
} from "../../typescript/index.js";
import { CHANGES_ITS_ARGUMENT, CHANGES_ITSELF, isWritten } from "../../read/evaluate/aliases.js";
import type { Evaluator } from "../../read/evaluate/evaluator.js";
import type { Item, Scope, Value } from "../../read/evaluate/values.js";
import { nameOf } from "./models/names.js";

/** A variable by its declaration, or any property of some name. */
type Place = ts.Node | string;

interface Changes {
  assigned: Place[];
  /** What these hold is changed in place. With no key, in any way. */
  altered: [Place, key: string | undefined][];
  calls: { callee: ts.Node; args: readonly ts.Expression[] }[];
}

export interface Reachable {
  scope: Scope | undefined;
  args?: readonly Item[];
  self?: Value | undefined;
}

export class UnfollowedCode {
  private readonly ev: Evaluator;

  constructor(ev: Evaluator) {
    this.ev = ev;
  }

  /** Marks as unknown all that some code, or any that it calls, may change among what it can reach. */
  forget(code: ts.Node, { scope, args = [], self }: Reachable, modules: readonly Scope[]): void {
    const { assigned, altered } = this.changesFrom(code);
    if (assigned.size + altered.size === 0) return;
    const containers = (value: Value): Value[] =>
      (value.kind === "choice" ? value.options.map(([, one]) => one) : [value]).filter(
        ({ kind }) => kind === "object" || kind === "list",
      );
    const reached = new Set<Value>();
    const reach = (value: Value, place?: Place): void => {
      for (const one of containers(value)) {
        reached.add(one);
        for (const key of (place && altered.get(place)) || []) loosen(one, key);
      }
    };
    parametersOf(code).forEach((parameter, at) => args[at] && reach(args[at].value, parameter));
    for (const { value } of args) reach(value);
    if (self) reach(self, "this");
    const scopes = new Set([...(scope ? [scope] : []), ...modules]);
    for (const at of scopes) {
      if (at.parent) scopes.add(at.parent);
      if (at.self) reach(at.self, self ? undefined : "this");
      for (const [declaration, slot] of at.slots) {
        if (assigned.has(declaration)) slot.volatile = true;
        reach(slot.value, declaration);
      }
    }
    for (const one of reached) {
      if (one.kind === "list") for (const { value } of one.items) reach(value);
      // The members of a module are worked out when they are read, and are found through the scopes.
      if (one.kind !== "object" || this.ev.sources.isNamespace(one.node)) continue;
      for (const [key, { value }] of one.properties) reach(value, key);
    }
  }

  private readonly changesFrom = memo((code: ts.Node) => {
    const reached = new Set([code]);
    for (const node of reached) for (const { callee } of this.changesIn(node).calls) reached.add(callee);
    const all = [...reached].map(this.changesIn);
    const altered = new Map<Place, Set<string | undefined>>();
    let isGrowing = true;
    const alter = (place: Place, key: string | undefined): void => {
      const keys = altered.get(place) ?? new Set();
      if (!keys.has(key)) isGrowing = true;
      altered.set(place, keys.add(key));
    };
    for (const [place, key] of all.flatMap((one) => one.altered)) alter(place, key);
    // A function that changes its parameter changes what its callers give it.
    while (isGrowing) {
      isGrowing = false;
      for (const { callee, args } of all.flatMap(({ calls }) => calls))
        parametersOf(callee).forEach((parameter, at) => {
          for (const key of (args[at] && altered.get(parameter)) ?? [])
            for (const place of this.placesOf(args[at]!)) alter(place, key);
        });
    }
    return { assigned: new Set(all.flatMap(({ assigned }) => assigned)), altered };
  });

  private readonly changesIn = memo((code: ts.Node): Changes => {
    const changes: Changes = { assigned: [], altered: [], calls: [] };
    const alter = (holder: ts.Expression, key?: string): void =>
      void changes.altered.push(...this.placesOf(holder).map((place): [Place, typeof key] => [place, key]));
    const base = ts.isClassLikeDeclaration(code) && baseOf(code);
    if (base) changes.calls.push(...this.codeOf(base.expression).map((callee) => ({ callee, args: [] })));
    // To make an instance is not to run its methods.
    const parts = ts.isClassLikeDeclaration(code)
      ? code.members.filter((one) => ts.isConstructorDeclaration(one) || ts.isPropertyDeclaration(one))
      : [code];
    for (const field of parts.filter(ts.isPropertyDeclaration))
      if (field.initializer) changes.altered.push(["this", nameOf(field.name)]);
    const acts = (at: ts.Node): boolean =>
      ts.isCallOrNewExpression(at) || ((ts.isIdentifier(at) || isAccess(at)) && isWritten(at));
    for (const node of parts.flatMap((part) => descendants(part, acts))) {
      if (ts.isIdentifier(node)) changes.assigned.push(...(symbolOf(this.ev, node)?.declarations ?? []));
      else if (isAccess(node)) alter(node.expression, nameOf(node));
      else if (ts.isCallOrNewExpression(node)) {
        const [callee, args] = [unwrap(node.expression), node.arguments ?? []];
        if (isAccess(callee) && CHANGES_ITSELF.test(methodOf(node))) alter(callee.expression, ITEMS);
        if (args[0] && isAccess(callee) && CHANGES_ITS_ARGUMENT.test(callee.getText())) alter(args[0]);
        changes.calls.push(...this.codeOf(callee).map((one) => ({ callee: one, args })));
      }
    }
    return changes;
  });

  /** The places whose value an expression may be, or be an item of. */
  private readonly placesOf = memo((written: ts.Expression): Place[] => {
    const places = new Set<Place>();
    const open = new Set([unwrap(written)]);
    for (const node of open) {
      if (node.kind === ts.SyntaxKind.ThisKeyword) places.add("this");
      else if (ts.isPropertyAccessExpression(node)) places.add(node.name.text);
      else if (ts.isElementAccessExpression(node)) open.add(unwrap(node.expression));
      const declaration = ts.isIdentifier(node) ? symbolOf(this.ev, node)?.valueDeclaration : undefined;
      if (!declaration) continue;
      places.add(declaration);
      if (ts.isBindingElement(declaration)) places.add(nameOf(declaration.propertyName ?? declaration.name!) ?? "");
      else if (ts.isVariableDeclaration(declaration) && declaration.initializer)
        open.add(unwrap(declaration.initializer));
    }
    return [...places];
  });

  private codeOf(callee: ts.Node): ts.Node[] {
    const name = ts.isPropertyAccessExpression(callee) ? callee.name : callee;
    const declarations = (ts.isMemberName(name) && symbolOf(this.ev, name)?.declarations) || [];
    return declarations
      .map((one) => syntaxPart(one, "initializer") ?? one)
      .filter((one) => (hasBody(one) || ts.isClassLikeDeclaration(one)) && !one.getSourceFile().isDeclarationFile);
  }
}

/** The key of a change to the items of a list, a `Set` or a `Map`. */
const ITEMS = "[]";

function loosen(container: Value, key: string | undefined): void {
  if (container.kind === "list") container.unstable = true;
  if (container.kind !== "object" || key === ITEMS || container.unstable === true) return;
  container.unstable = key === undefined ? true : new Set(container.unstable).add(key);
}

function parametersOf(code: ts.Node): ts.ParameterDeclaration[] {
  const fn = ts.isClassLikeDeclaration(code) ? code.members.find(ts.isConstructorDeclaration) : code;
  return fn && ts.isFunctionLike(fn) ? fn.parameters.filter(({ name }) => nameOf(name) !== "this") : [];
}
