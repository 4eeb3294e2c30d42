// Whether some code or some value can get at a model. This errs toward yes, and spares the evaluator all else.
import { memo } from "../../graph/collections.js";
import {
  descendants,
  hasBody,
  isAccess,
  isSchemaType,
  isType,
  isVague,
  propertyType,
  rootOfPattern,
  symbolOf,
  ts,
  usesOf,
  type Type,
} from "../../typescript/index.js";
import { typeOf } from "./by-type.js";
import { madeOfModel } from "./call-counts.js";
import type { Evaluator } from "./evaluator.js";
import { ALWAYS } from "./guards.js";
import type { ModelLibrary } from "./library.js";
import type { Closure, Single, Slot, Unknown, Value } from "./values.js";

/** How far into the properties of a type a model is looked for. */
const DEEPEST = 4;

export class ModelReach {
  private readonly ev: Evaluator;

  constructor(ev: Evaluator) {
    this.ev = ev;
  }

  /** The model calls in one use of a value of some type. */
  readonly callsOfType = memo((type: Type): number => {
    const { ev } = this;
    const members = ev.checker.membersOf(type);
    return Math.max(0, ...ev.libraries.flatMap((library) => members.map((member) => library.callsOfType(ev, member))));
  });

  isInType(type: Type): boolean {
    return this.librariesIn(type).size > 0;
  }

  /** The libraries of the models that a type is, or has inside. The insides of a package's own classes are not looked at. */
  readonly librariesIn = memo((whole: Type): ReadonlySet<ModelLibrary> => {
    const found = new Set<ModelLibrary>();
    const { checker, libraries, sources } = this.ev;
    const depths = new Map([[whole, 0]]);
    for (const [type, depth] of depths) {
      if (!isType(type, "object", "union", "intersection")) continue;
      const library = libraries.find((one) => one.callsOfType(this.ev, type) > 0);
      if (library) found.add(library);
      if (library || depth === DEEPEST) continue;
      const isOwn = ({ valueDeclaration }: { valueDeclaration?: ts.Node }): boolean =>
        !!valueDeclaration &&
        (sources.isGraphc(valueDeclaration) || !valueDeclaration.getSourceFile().isDeclarationFile);
      const parts = type.isUnionOrIntersection()
        ? type.types
        : [
            ...checker.typeArgumentsOf(type),
            ...checker.getIndexInfosOfType(type).map((index) => index.type),
            ...type
              .getProperties()
              .filter(isOwn)
              .map((property) => checker.getTypeOfSymbol(property)),
          ];
      for (const part of parts) if (!depths.has(part)) depths.set(part, depth + 1);
    }
    return found;
  });

  /** Whether some code names a model or `spend`, or hands a model on; or names other code that does. */
  readonly isInCode = memo((code: ts.Node): boolean => {
    const reached = new Set([code]);
    for (const node of reached) {
      const { isDirect, named } = this.scan(node);
      if (isDirect) return true;
      for (const other of named) reached.add(other);
    }
    return false;
  });

  /** Whether code that is given a value can call a model through it. */
  isInValue(value: Value): boolean {
    return this.partsOf(value).some((part) => this.isIn(part));
  }

  /** Whether some function in a value names `run.call`, or names other code that does. */
  callsGraphs(value: Value): boolean {
    return this.partsOf(value).some((part) =>
      part.kind === "function" ? this.namesCall(part.node) : part.kind === "native" && part.callsGraphs === true,
    );
  }

  /** Whether it is a part of a schema that can call a model, or a variable that can come to hold such a schema. */
  isInSchema(value: Unknown): boolean {
    const isPart = madeOfModel(value) !== undefined;
    if (!isPart && !value.settled) return false;
    if (!isSchemaType(this.typeOf(value))) return isPart && /^(shape|entries|options)$/.test(value.key ?? "");
    return isPart || this.holdsCaller(value.node);
  }

  /** The user's functions in a value that can call a model. */
  callersIn(value: Value): Single[] {
    return this.partsOf(value).filter((part) => part.kind === "function" && this.isIn(part));
  }

  /** All that a value can be, and all that those hold. */
  partsOf(value: Value): Single[] {
    const { ev } = this;
    const found = new Set(ev.singles(value, ALWAYS));
    for (const single of found)
      for (const inner of heldBy(single)) for (const one of ev.singles(inner, ALWAYS)) found.add(one);
    return [...found];
  }

  /** A cast of its owner does not hide what a property is. */
  typeOf(value: Unknown): Type | undefined {
    const { owner, key } = value;
    const own = typeOf(this.ev, value);
    return own ?? (owner && key !== undefined ? propertyType(this.ev.checker, this.typeOf(owner), key) : undefined);
  }

  /** The type of an instance, or of a value that is known by nothing else. */
  classOf(value: Single): Type | undefined {
    if (value.kind === "unknown") return this.typeOf(value);
    const isInstance = value.kind === "object" && ts.isNewExpression(value.node);
    return isInstance ? this.ev.checker.getTypeAtLocation(value.node) : undefined;
  }

  /** Whether some code calls anything but the standard library. */
  callsOut(code: ts.Node): boolean {
    const { checker, sources } = this.ev;
    return descendants(code, ts.isCallExpression).some((call) => {
      const callee = checker.getResolvedSignature(call as ts.CallExpression)?.declaration;
      return !callee || !sources.isLibrary(callee);
    });
  }

  /** Whether a variable can come to hold one of the user's functions that can call a model. */
  readonly holdsCaller = memo((variable: ts.Node): boolean => {
    const { sources } = this.ev;
    const reached = new Set(this.sourcesOf(variable));
    for (const node of reached) {
      if (ts.isFunctionLike(node) && this.isInCode(node)) return true;
      if (ts.isFunctionLike(node) || ts.isTypeNode(node)) continue;
      node.forEachChild((child) => void reached.add(child));
      // A function that is called on the spot gives its result, which has a type to go by.
      const isCalled = ts.isCallExpression(node.parent) && node.parent.expression === node;
      const declaration = ts.isIdentifier(node) && !isCalled ? symbolOf(sources, node)?.valueDeclaration : undefined;
      if (declaration && sources.files.includes(declaration.getSourceFile()))
        for (const source of this.sourcesOf(declaration)) reached.add(source);
    }
    return false;
  });

  /** The code that gives a variable its values. */
  sourcesOf(declaration: ts.Node): ts.Node[] {
    const root = ts.isBindingElement(declaration) ? rootOfPattern(declaration) : declaration;
    if (!ts.isVariableDeclaration(root)) return ts.isParameterDeclaration(root) || ts.isSourceFile(root) ? [] : [root];
    const stores = usesOf(this.ev.sources, declaration).flatMap((use) => {
      let at: ts.Node = use;
      while (isAccess(at.parent) && at.parent.expression === at) at = at.parent;
      const { parent } = at;
      if (ts.isBinaryExpression(parent) && parent.left === at) return parent.right;
      return ts.isCallExpression(parent) && STORES.test(at.getText()) ? parent.arguments : [];
    });
    const loop = root.parent.parent;
    return [root, ...(ts.isForOfStatement(loop) ? [loop.expression] : []), ...stores];
  }

  private isIn(single: Single): boolean {
    const { ev } = this;
    if (single.kind === "run") return ev.now.context !== undefined && this.isInType(ev.now.context);
    if (single.kind === "native") return single.callsModels === true;
    if (single.kind === "function") return this.isInCode(single.node);
    if (single.kind === "object" || single.kind === "list")
      return ts.isNewExpression(single.node) && this.callsOfType(ev.checker.getTypeAtLocation(single.node)) > 0;
    return single.kind === "unknown" && this.isInUnknown(single);
  }

  private isInUnknown(value: Unknown): boolean {
    if (value.perUse) return value.perUse.most > 0;
    if (this.isInSchema(value)) return true;
    const type = this.typeOf(value);
    const isMethod = value.owner !== undefined && (type?.getCallSignatures().length ?? 0) > 0;
    const owner = isMethod ? this.typeOf(value.owner!) : undefined;
    return (type !== undefined && this.isInType(type)) || (owner !== undefined && this.callsOfType(owner) > 0);
  }

  private readonly namesCall = memo((code: ts.Node): boolean => {
    const { sources } = this.ev;
    const reached = new Set([code]);
    for (const node of reached) {
      for (const name of namesOf(node).filter(ts.isIdentifier)) {
        if (name.text === "call") return true;
        const declaration = symbolOf(sources, name)?.valueDeclaration;
        if (declaration && sources.files.includes(declaration.getSourceFile()))
          for (const source of this.sourcesOf(declaration)) reached.add(source);
      }
    }
    return false;
  });

  private readonly scan = memo((code: ts.Node): { isDirect: boolean; named: ts.Node[] } => {
    const { checker, sources, modelLibrary } = this.ev;
    const names = namesOf(code);
    const declarations = names
      .filter(ts.isIdentifier)
      .flatMap((name) => symbolOf(sources, name)?.valueDeclaration ?? []);
    const isSpend = (declaration: ts.Node): boolean =>
      sources.isGraphc(declaration) && ts.getNameOfDeclaration(declaration as ts.Declaration)?.getText() === "spend";
    const handsOn = (call: ts.Node): boolean => {
      if (
        !ts.isCallOrNewExpression(call) ||
        !call.arguments?.some((one) => this.isInType(checker.getTypeAtLocation(one)))
      )
        return false;
      const callee = checker.getResolvedSignature(call)?.declaration;
      return !callee || (!hasBody(callee) && !sources.isLibrary(callee) && !sources.isGraphc(callee));
    };
    const usesAnything = ({ parent }: ts.Node): boolean =>
      ts.isPropertyAccessExpression(parent) &&
      modelLibrary?.useMethods.test(parent.name.text) === true &&
      isVague(checker.getTypeAtLocation(parent.expression));
    const isDirect =
      names.some(usesAnything) ||
      declarations.some(isSpend) ||
      names.some((name) => this.callsOfType(checker.getTypeAtLocation(name)) > 0) ||
      descendants(code, handsOn).length > 0;
    const own = [...new Set(declarations)].filter((one) => sources.files.includes(one.getSourceFile()));
    return { isDirect, named: isDirect ? [] : own.flatMap((one) => this.sourcesOf(one)) };
  });
}

const STORES = /\.(push|unshift|splice|set|add)$/;

function namesOf(code: ts.Node): ts.Node[] {
  return descendants(code, isName).filter((name) => !ts.findAncestor(name, ts.isPartOfTypeNode));
}

function isName(node: ts.Node): boolean {
  return ts.isIdentifier(node) || node.kind === ts.SyntaxKind.ThisKeyword || node.kind === ts.SyntaxKind.SuperKeyword;
}

/** What a container holds, and what a function has captured. */
function heldBy(single: Single): Value[] {
  if (single.kind === "list") return single.items.map(({ value }) => value);
  if (single.kind === "object")
    return [...[...single.properties.values()].map(({ value }) => value), ...(single.others ?? [])];
  if (single.kind === "unknown") return single.wraps ?? [];
  if (single.kind === "native") return [...(single.binds ?? [])];
  const slots = single.kind === "function" ? [...capturedBy(single).values(), ...fieldsNamedBy(single)] : [];
  const captured = slots.map(({ value }) => value);
  return captured.filter((value) => value.kind !== "run" && (value.kind !== "unknown" || value.perUse));
}

const keysOfThis = new WeakMap<ts.Node, string[]>();

/** The fields of its `this` that an arrow function names, itself or in the methods that it names. */
function fieldsNamedBy({ node, scope }: Closure): Slot[] {
  const self = ts.isArrowFunction(node) ? scope?.self : undefined;
  if (self?.kind !== "object") return [];
  const isOfThis = (at: ts.Node): boolean =>
    ts.isPropertyAccessExpression(at) && at.expression.kind === ts.SyntaxKind.ThisKeyword;
  const fields = new Set<Slot>();
  const reached = new Set<ts.Node>([node]);
  for (const code of reached) {
    if (!keysOfThis.has(code))
      keysOfThis.set(
        code,
        descendants(code, isOfThis).map((at) => (at as ts.PropertyAccessExpression).name.text),
      );
    for (const slot of keysOfThis.get(code)!.flatMap((key) => self.properties.get(key) ?? [])) {
      if (slot.value.kind === "function" && ts.isClassElement(slot.value.node)) reached.add(slot.value.node);
      else fields.add(slot);
    }
  }
  return [...fields];
}

const namesIn = new WeakMap<ts.Node, Set<string>>();

/** The variables around a function that it names. */
export function capturedBy({ node, scope }: Closure): Map<ts.Node, Slot> {
  const names = namesIn.get(node) ?? new Set(descendants(node, ts.isIdentifier).map((name) => name.getText()));
  namesIn.set(node, names);
  const slots = new Map<ts.Node, Slot>();
  for (let at = scope; at; at = at.parent) {
    for (const [declaration, slot] of at.slots) {
      const name = ts.getNameOfDeclaration(declaration as ts.Declaration)?.getText() ?? "";
      if (names.has(name) && !slots.has(declaration)) slots.set(declaration, slot);
    }
  }
  return slots;
}
