// TypeScript's syntax trees. Every node has every property, so `"body" in node` is always true: use `syntaxPart`.
import * as ast from "typescript/ast";

export * from "typescript/ast";

// TypeScript's own types leave out the `name` wherever one kind of a family has none.
type Named<Node, Name = ast.PropertyName> = Node & { readonly name?: Name };
type Test<Node extends ast.Node> = (node: ast.Node) => node is Node;

export type NamedDeclaration = Named<ast.Declaration, ast.DeclarationName>;
export type SignatureDeclaration = Named<ast.SignatureDeclaration>;
export type FunctionLikeDeclaration = Named<ast.FunctionLikeDeclaration>;
export type ClassElement = Named<ast.ClassElement>;
export type ObjectLiteralElement = Named<ast.ObjectLiteralElementLike>;
export type IterationStatement =
  ast.DoStatement | ast.WhileStatement | ast.ForStatement | ast.ForInStatement | ast.ForOfStatement;

export const isFunctionLike = ast.isFunctionLike as (node: ast.Node | undefined) => node is SignatureDeclaration;
export const isClassElement = ast.isClassElement as Test<ClassElement>;
export const isObjectLiteralElement = ast.isObjectLiteralElement as Test<ObjectLiteralElement>;

export const isShorthandPropertyAssignment = ast.isShorthandPropertyAssignment as Test<
  ast.ShorthandPropertyAssignment & { readonly name: ast.Identifier }
>;

export function getDecorators(node: ast.CanHaveDecorators): ast.Decorator[] | undefined {
  const decorators = node.modifiers?.filter(ast.isDecorator);
  return decorators?.length ? decorators : undefined;
}
