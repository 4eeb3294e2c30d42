// Writes the copy of one declaration as a declaration at the top of a module.
import { descendants, isAssignment, ownerOf, ts } from "../../typescript/index.js";
import { changesTo } from "../../read/evaluate/aliases.js";
import { runType } from "./context.js";
import type { Copier } from "./copier.js";
import { mark, type Snippet } from "./model.js";
import { commentsOf, isConst, isTopLevel, statementOf } from "./names.js";
import { isReassignedMember } from "./references.js";
import { functionCode, runName } from "./run.js";
import { declareState, isContextSchema, isState } from "./state.js";
import { mayChange } from "../read/evaluator.js";

/** `roots` are the declarations of one name, such as a function's overloads. Gives their piece. */
export function declare(c: Copier, name: string, roots: ts.Node[]): number {
  const first = roots[0]!;
  const floats = !isTopLevel(first) || roots.some((root) => isState(c, root));
  const isType = (root: ts.Node): boolean =>
    ts.isTypeAliasDeclaration(root) ||
    ts.isInterfaceDeclaration(root) ||
    (isContextSchema(c, root) && isState(c, root));
  const piece = c.piece(first, { floats, isType: roots.every(isType) }, roots, (index) =>
    roots
      .map((root) => {
        const comments = ts.isParameterDeclaration(root) ? "" : commentsOf(statementOf(root));
        return comments + mark("export", index) + declaration(c, root, c.use(name, { piece: index }));
      })
      .join("\n"),
  );
  for (const root of roots) c.copied.set(root, piece);
  return piece;
}

/** What a parameter is given, if its function has just one caller. */
export function argumentFor({ survey }: Copier, parameter: ts.ParameterDeclaration): ts.Expression | undefined {
  const [call, ...others] = survey.callsTo(parameter.parent);
  const args = call?.arguments ?? ([] as ts.Expression[]);
  if (!call || others.length > 0 || parameter.dotDotDotToken || args.some(ts.isSpreadElement)) return undefined;
  return args[ownerOf(parameter).parameters.indexOf(parameter)] ?? parameter.initializer;
}

/** What a property starts as, if its declaration or one plain statement of the constructor says so. */
export function initialOfMember({ name, parent, initializer }: ts.PropertyDeclaration): ts.Expression | undefined {
  const body = (parent as ts.ClassLikeDeclaration).members.filter(ts.isConstructorDeclaration).at(-1)?.body;
  const sets = (node: ts.Node): boolean => isAssignment(node) && node.left.getText() === `this.${name.getText()}`;
  const [first, ...others] = (body ? descendants(body, sets) : []) as ts.BinaryExpression[];
  if (!first) return initializer;
  const isPlain = first.operatorToken.kind === ts.SyntaxKind.EqualsToken && first.parent.parent === body;
  return isPlain && others.length === 0 ? first.right : undefined;
}

function declaration(c: Copier, root: ts.Node, name: Snippet): Snippet {
  if (ts.isVariableDeclaration(root)) {
    if (isState(c, root)) return declareState(c, root, name);
    const isConstant = isConst(root);
    noteSecondCopy(c, root);
    const code = c.requirements.needRun.has(root) ? undefined : c.code(root);
    return code ? `${isConstant ? "const" : "let"} ${code};` : variable(c, root, name, root.initializer!, isConstant);
  }
  if (ts.isParameterDeclaration(root)) return variable(c, root, name, argumentFor(c, root)!, true);
  if (ts.isPropertyDeclaration(root)) return variable(c, root, name, initialOfMember(root)!, !isReassignedMember(root));
  if (ts.isExportAssignment(root)) return `const ${name} = ${c.code(root.expression)};`;
  if (ts.isMethodDeclaration(root) || ts.isFunctionDeclaration(root)) {
    const isAsync = ts.getCombinedModifierFlags(root) & ts.ModifierFlags.Async;
    if (ts.isMethodDeclaration(root) && ts.getDecorators(root)?.length)
      c.refuse(root, "this method becomes a function, which cannot keep its decorators");
    const start = (root.typeParameters ?? root.parameters).pos - 1;
    return `${isAsync ? "async " : ""}function${root.asteriskToken ? "*" : ""} ${name}${functionCode(c, root, start)}`;
  }
  if (ts.isShorthandPropertyAssignment(root)) return `const ${name} = ${c.apart(root.name)};`;
  if (ts.isPropertyAssignment(root)) return `const ${name} = ${c.code(root.initializer)};`;
  const exports = (ts.canHaveModifiers(root) ? (root.modifiers ?? []) : []).filter((modifier) =>
    /^(export|default)$/.test(modifier.getText()),
  );
  const removals = exports.map((modifier) => ({ start: modifier.getStart(), end: modifier.end, code: "" }));
  return c.edited(root, removals);
}

type Variable = ts.VariableDeclaration | ts.ParameterDeclaration | ts.PropertyDeclaration;

function variable(c: Copier, root: Variable, name: Snippet, value: ts.Expression, isConstant: boolean): Snippet {
  const isOptional = root.getChildren().some(({ kind }) => kind === ts.SyntaxKind.QuestionToken);
  const type = root.type && !isOptional ? `: ${c.code(root.type)}` : "";
  const code = c.within({ ...c.scope, roots: [root, value] }, () => c.code(value));
  const isPattern = ts.isObjectBindingPattern(root.name) || ts.isArrayBindingPattern(root.name);
  if (!c.requirements.needRun.has(root))
    return `${isConstant ? "const" : "let"} ${isPattern ? c.code(root.name) : name}${type} = ${code};`;
  const shown = root.name.getText().replace(/\s+/g, " ");
  const isAwaited = descendants(value, ts.isAwaitExpression).length > 0;
  if (isPattern || !isConstant || changesTo(c.survey.ev.sources, root).length > 0 || isAwaited)
    c.refuse(
      root,
      `${shown} is made once from what the graph is built with; make it in the caller, and pass it in the context`,
    );
  else c.differs(root, `${shown} is made from the context, and so at each use and not once`);
  return `const ${name} = (${runName(root)}: ${runType(c)})${type} => (${code});`;
}

/** A variable that changes now exists twice, which matters if code that stays behind uses it too. */
function noteSecondCopy(c: Copier, root: ts.VariableDeclaration): void {
  if (isTopLevel(root) && mayChange(c.survey.ev, root))
    c.differs(
      root,
      `${root.name.getText()} changes, and the spec has a copy of its own, which the code left here does not see`,
    );
}
