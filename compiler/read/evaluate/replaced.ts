// Finds where code replaces a member of a class, an enum or a namespace, which is otherwise what its declaration says.
import { memo } from "../../graph/collections.js";
import { isVague, symbolOf, ts, unwrap, type Sources } from "../../typescript/index.js";
import { changesTo, isStatic, type InPlaceChange } from "./aliases.js";
import { isRebound } from "./changes.js";

const searches = new WeakMap<Sources, (owner: ts.Node) => InPlaceChange[]>();

const PROTOTYPE = /\.prototype$|^(Object|Reflect)\.getPrototypeOf\(.*\)$/s;
const TAKES_A_KEY = /^(Object\.defineProperty|Reflect\.(set|de\w+Property))$/;

/** The changes to an owner's own keys, and to those of its prototype. A loose one counts only for the key that it names. */
function changesOf(sources: Sources, owner: ts.Node): InPlaceChange[] {
  const search = (one: ts.Node): InPlaceChange[] =>
    changesUnder(sources, one, []).flatMap((change) => toOwner(sources, one, change) ?? []);
  if (!searches.has(sources)) searches.set(sources, memo(search));
  return searches.get(sources)!(owner);
}

/** The changes to what `root` holds under `names`, and to its prototype, by way of `root` and of each namespace around it. */
function changesUnder(sources: Sources, root: ts.Node, names: string[]): InPlaceChange[] {
  const longest = [...names, "prototype"];
  const exists = (path: InPlaceChange["path"]): boolean =>
    path.every((key, at) => (key === longest[at] ? at < longest.length : key === undefined && at < names.length));
  const own = changesTo(sources, root, exists)
    .filter(({ path, isLoose }) => isLoose || path.length >= names.length)
    .map((change) => ({ ...change, path: change.path.slice(names.length) }));
  const { owner, key } = memberAt(root);
  const around = owner && ts.isModuleDeclaration(owner) && key !== undefined && namedAs(sources, owner);
  return around ? [...own, ...changesUnder(sources, around, [key, ...names])] : own;
}

/** A change with what its place tells of it, or nothing if it is made to something else. */
function toOwner({ checker }: Sources, owner: ts.Node, given: InPlaceChange): InPlaceChange | undefined {
  const { site, target } = given;
  let change = given;
  if (ts.isCallExpression(site)) {
    if (!site.arguments.some((argument) => unwrap(argument) === target)) return undefined;
    const [, key] = TAKES_A_KEY.test(site.expression.getText()) ? site.arguments : [];
    if (key && ts.isStringLiteralLikeNode(key)) change = { ...change, key: key.text };
  }
  if (!change.isLoose) return change;
  if (PROTOTYPE.test(target.getText())) return { ...change, path: ["prototype"], isLoose: false };
  // A class leads to all its instances, whose changes are found from the variables that hold them.
  const type = checker.getTypeAtLocation(target);
  const name = ts.getNameOfDeclaration(owner as ts.Declaration);
  const symbol = name && checker.getSymbolAtLocation(name);
  const isItself = symbol !== undefined && type.getNonNullableType() === checker.getTypeOfSymbol(symbol);
  if (isItself && !isVague(type)) return { ...change, path: [], isLoose: false };
  return isVague(type) || target.getText().endsWith(".constructor") ? change : undefined;
}

/** The declaration by which code names a class, an enum or a namespace. */
function namedAs(sources: Sources, owner: ts.Node | undefined): ts.Node | undefined {
  if (!owner || owner.getSourceFile().isDeclarationFile) return undefined;
  if (ts.isClassExpression(owner) && ts.isVariableDeclaration(owner.parent)) return owner.parent;
  const isOwner = ts.isClassLikeDeclaration(owner) || ts.isEnumDeclaration(owner) || ts.isModuleDeclaration(owner);
  // Several declarations may merge into one.
  return isOwner && owner.name ? symbolOf(sources, owner.name)?.valueDeclaration : undefined;
}

/** A member of a class, an enum or a namespace. With no key, it is one whose name is computed. */
export interface Member {
  owner: ts.Node | undefined;
  key: string | undefined;
  isOfInstances: boolean;
}

export function memberAt(declaration: ts.Node): Member {
  const { parent } = ts.findAncestor(declaration, (at) => !isPartOfVariable(at))!;
  const name = ts.getNameOfDeclaration(declaration as ts.Declaration);
  return {
    owner: parent && ts.isModuleBlock(parent) ? parent.parent : parent,
    key: name && (ts.isMemberName(name) || ts.isStringLiteralLikeNode(name)) ? name.text : undefined,
    isOfInstances: ts.isClassElement(declaration) && !isStatic(declaration),
  };
}

function isPartOfVariable(node: ts.Node): boolean {
  return (
    ts.isVariableDeclaration(node) ||
    ts.isVariableDeclarationList(node) ||
    ts.isBindingElement(node) ||
    ts.isBindingPattern(node)
  );
}

/** The places that may replace a member. `through` are more variables that hold its owner, such as a decorator's parameter. */
export function replacementsOf(sources: Sources, member: Member, through: readonly ts.Node[] = []): ts.Node[] {
  const owner = namedAs(sources, member.owner);
  const direct = (owner ? changesOf(sources, owner) : []).filter(
    ({ path, isLoose }) => isLoose || path.length > 0 === member.isOfInstances,
  );
  const fits = ({ key, isLoose }: InPlaceChange): boolean =>
    key === undefined || member.key === undefined ? !isLoose : key === member.key;
  const own = [...direct, ...through.flatMap((one) => changesOf(sources, one))].filter(fits).map(({ site }) => site);
  // A member goes with its owner, when that is replaced in a namespace.
  const place = owner && memberAt(owner);
  return place?.owner && ts.isModuleDeclaration(place.owner) ? [...own, ...replacementsOf(sources, place)] : own;
}

/** Whether a function, a class or a member of an enum or a namespace may be other than declared. */
export function isReplaced(sources: Sources, declaration: ts.Node): boolean {
  const isNamed = ts.isFunctionDeclaration(declaration) || ts.isClassDeclaration(declaration);
  if (isNamed && isRebound(sources, declaration)) return true;
  return replacementsOf(sources, memberAt(declaration)).length > 0;
}
