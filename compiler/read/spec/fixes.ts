// The edits that mend a finding, where the source shows what they must be.
import type { Finding } from "../../diagnostics/messages.js";
import { renaming } from "../../diagnostics/wording/source.js";
import { allNearest, meansEnd } from "../../diagnostics/words.js";
import { spanOf, ts } from "../../typescript/index.js";

/** Only the spec's own file is edited, since a name in a helper may be right for another graph. */
export function withFixes(found: Finding, file: ts.SourceFile): Finding {
  const { code, params } = found;
  if (code !== "unknown-field" && (code !== "unknown-node" || meansEnd(params.name))) return found;
  const [name, names] = code === "unknown-node" ? [params.name, params.nodes] : [params.field, params.fields];
  const [meant, rival] = allNearest(name, names);
  if (meant === undefined || rival !== undefined || found.file !== spanOf(file).file) return found;
  const node = tokenAt(file, file.getPositionOfLineAndCharacter(found.line - 1, found.column - 1));
  const text = renamed(node, name, meant);
  return text === undefined ? found : { ...found, fixes: [renaming(meant, { ...spanOf(node), text })] };
}

function tokenAt(node: ts.Node, at: number): ts.Node {
  return ts.forEachChild(node, (child) => child.getStart() <= at && at < child.end && tokenAt(child, at)) || node;
}

/** Nothing for a string that has a name of its own and so other uses, or for a key that its object already has. */
function renamed(node: ts.Node, name: string, meant: string): string | undefined {
  if ((!ts.isIdentifier(node) && !ts.isStringLiteral(node)) || node.text !== name) return undefined;
  const { parent } = node;
  const isWord = /^[A-Za-z_$][\w$]*$/.test(meant);
  const literal =
    isWord && ts.isStringLiteral(node) && node.getText()[0] === "'" ? `'${meant}'` : JSON.stringify(meant);
  if (ts.isObjectLiteralElement(parent) && parent.name === node && ts.isObjectLiteralExpression(parent.parent)) {
    const mayBeMeant = ({ name: key }: ts.ObjectLiteralElement): boolean =>
      !key || !("text" in key) || key.text === meant;
    if (parent.parent.properties.some(mayBeMeant) || meant === "__proto__") return undefined;
    const key = isWord && ts.isIdentifier(node) ? meant : literal;
    return ts.isShorthandPropertyAssignment(parent) ? `${key}: ${name}` : key;
  }
  const holder = ts.findAncestor(parent, (one) => ts.isFunctionLike(one) || ts.isCallExpression(one) || isNaming(one));
  return ts.isStringLiteral(node) && holder && !isNaming(holder) ? literal : undefined;
}

function isNaming(node: ts.Node): boolean {
  return ts.isVariableDeclaration(node) || ts.isEnumMember(node) || ts.isLiteralTypeNode(node);
}
