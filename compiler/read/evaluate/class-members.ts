// The code that may run behind a member of an object that is known by its type alone.
import { groupBy, lazy } from "../../graph/collections.js";
import { descendants, hasBody, symbolOf, ts, type Type } from "../../typescript/index.js";
import type { Evaluator } from "./evaluator.js";
import type { Closure } from "./values.js";

export class ClassMembers {
  private readonly ev: Evaluator;

  constructor(ev: Evaluator) {
    this.ev = ev;
  }

  /** A member's own function, and those of the classes that override or implement it. */
  bodiesOf(member: ts.Node): Closure[] {
    const named = ts.isFunctionTypeNode(member) ? member.parent : member;
    const isMember = ts.isClassElement(named) || ts.isTypeElement(named);
    const others = isMember && !named.getSourceFile().isDeclarationFile ? this.byName().get(nameOf(named)) : undefined;
    const overrides = others?.filter(({ parent }) => this.basesOf(parent).has(named.parent)) ?? [];
    return [...new Set([member, ...overrides])].flatMap((one) => functionOf(one) ?? []);
  }

  /** What a class of the user's has put in place of the members of a package's class, whose other methods may call them. */
  overridesIn(type: Type): Closure[] {
    const { checker } = this.ev;
    const isOfPackage = (node: ts.Node): boolean => node.getSourceFile().isDeclarationFile;
    const overrides = (member: ts.Node): boolean =>
      ts.isClassLikeDeclaration(member.parent) &&
      [...this.basesOf(member.parent)].some(
        (base) =>
          ts.isClassDeclaration(base) &&
          isOfPackage(base) &&
          checker.getTypeAtLocation(base).getProperty(nameOf(member)) !== undefined,
      );
    const members = checker.membersOf(type).flatMap((one) => one.getProperties());
    return members.flatMap(({ valueDeclaration: member }) => {
      const fn = member && !isOfPackage(member) ? functionOf(member) : undefined;
      return fn && overrides(member!) ? fn : [];
    });
  }

  gettersOf(name: string): Closure[] {
    return (this.byName().get(name) ?? []).filter(ts.isGetAccessorDeclaration).flatMap((one) => functionOf(one) ?? []);
  }

  private readonly byName = lazy(() => {
    const files = this.ev.sources.files.filter(({ text }) => /\b(class|get)\s/.test(text));
    const members = files.flatMap((file) => descendants(file, ts.isClassElement));
    return groupBy(members, nameOf);
  });

  private basesOf(type: ts.Node): Set<ts.Node> {
    const bases = new Set([type]);
    for (const one of bases) {
      if (ts.isTypeAliasDeclaration(one)) bases.add(one.type);
      const clauses =
        ts.isClassLikeDeclaration(one) || ts.isInterfaceDeclaration(one) ? one.heritageClauses : undefined;
      for (const type of clauses?.flatMap(({ types }) => [...types]) ?? []) {
        const name = ts.isTypeReferenceNode(type) ? type.typeName : type.expression;
        for (const base of symbolOf(this.ev, name)?.declarations ?? []) bases.add(base);
      }
    }
    return bases;
  }
}

function nameOf(member: ts.Node): string {
  return ts.getNameOfDeclaration(member as ts.Declaration)?.getText() ?? "";
}

/** The function that a declaration is, or that a field starts with. */
export function functionOf(declaration: ts.Node): Closure | undefined {
  const node = ts.isPropertyDeclaration(declaration) ? declaration.initializer : declaration;
  return hasBody(node) ? { kind: "function", node: node as Closure["node"], scope: undefined } : undefined;
}
