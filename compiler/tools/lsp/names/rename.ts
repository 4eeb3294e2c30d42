// Renames a node, or says why it cannot be sure to do so rightly.
import path from "node:path";
import { LSPErrorCodes, ResponseError } from "vscode-languageserver/node";
import type { Code } from "../../../diagnostics/messages.js";
import { quote } from "../../../diagnostics/words.js";
import { groupBy, uniqueBy } from "../../../graph/collections.js";
import { END, START } from "../../../graph/graph.js";
import type { Edit, Span } from "../../../graph/span.js";
import { calleeOf, descendants, isAccess, spanOf, ts, type Sources } from "../../../typescript/index.js";
import { filesOf, type Spec } from "../projects.js";
import type { Session } from "../session.js";
import { namesOf, withUsers, type ReadSpec } from "./find.js";
import { stringsIn, type Mention } from "./mentions.js";
import { outlineOf } from "./outline.js";
import { isPlain, isToken, keyOf, type Token } from "./places.js";

/** With one of these, some use of a name may not have been seen. */
const UNCLEAR: Code[] = ["type-error", "not-static", "unknown-node", "open-route", "route-mismatch", "internal-error"];

type Refuse = (why: string, at?: Span) => never;

function refuser({ project }: Spec, { node }: Mention): Refuse {
  return (why, at) => {
    const place = at ? ` (${path.relative(project.live.root, at.file)}:${at.line})` : "";
    throw new ResponseError(LSPErrorCodes.RequestFailed, `${quote(node.name)} cannot be renamed: ${why}${place}`);
  };
}

/** What can be told from one spec, before the new name is known. */
export function requireRenamable(spec: ReadSpec, target: Mention): void {
  mentionsToEdit([spec], target, refuser(spec, target));
}

/** The edits have been tried: every spec that they touch is the same graph after them, but for the name. */
export function renameEdits(session: Session, home: ReadSpec, target: Mention, name: string): Edit[] {
  const refuse: Refuse = refuser(home, target);
  if (name === target.node.name) return [];
  if (name.trim() === "") refuse("the new name is empty");
  if ([END, START, "__proto__"].includes(name)) refuse(`${JSON.stringify(name)} is reserved`);
  if (target.graph.nodes.some((node) => node.name === name)) refuse(`its graph already has a node ${quote(name)}`);

  const own = mentionsToEdit([home], target, refuse).map(({ span }) => span.file);
  // A parent's rules may lie in files that yet other specs use, so the circle widens until it holds them all.
  for (let files = new Set(own); ;) {
    const result = withUsers(session, files, (users) => {
      const before = users().flatMap((spec) => read(spec, refuse));
      if (!before.some(({ candidate }) => candidate.real === home.candidate.real)) refuse("its spec has changed");
      const mentions = mentionsToEdit(before, target, refuse);
      const wider = new Set([...files, ...mentions.map(({ span }) => span.file)]);
      if (wider.size > files.size) return wider;
      const edits = mentions.map((mention) => editFor(mention, name));
      const expected = before.map((spec) => ({ file: spec.candidate.file, outline: outlineOf(spec, target.id, name) }));
      const texts = [...groupBy(edits, ({ file }) => file)].map(
        ([file, inFile]) => [file, session.documents.edited(file, inFile)] as const,
      );
      session.suppose(new Map(texts), () => verify(users(), expected, refuse));
      return edits;
    });
    if (Array.isArray(result)) return result;
    files = result;
  }
}

/** Nothing for a helper. */
function read(spec: Spec, refuse: Refuse, lead = "first mend this error"): ReadSpec[] {
  const compiled = spec.snapshot.compile(spec.candidate);
  if (!compiled.isSpec) return [];
  const { analysis, diagnostics } = compiled;
  const fault = diagnostics.find(({ code, severity }) => UNCLEAR.includes(code) || (!analysis && severity === "error"));
  if (fault || !analysis) refuse(`${lead}: ${fault?.message ?? "the graph cannot be read"}`, fault);
  return [{ ...spec, compiled, analysis }];
}

function verify(after: Spec[], expected: { file: string; outline: string }[], refuse: Refuse): void {
  for (const { file, outline } of expected) {
    const spec = after.find(({ candidate }) => candidate.file === file);
    const [renamed] = spec ? read(spec, refuse, "a use that is not spelt out as its name would be left behind") : [];
    if (!renamed || outlineOf(renamed) !== outline) refuse(`that would change what ${path.basename(file)} does`);
  }
}

function mentionsToEdit(specs: readonly ReadSpec[], { id, node }: Mention, refuse: Refuse): Mention[] {
  const all = specs.flatMap((spec) => read(spec, refuse).flatMap((one) => namesOf(one).mentions));
  const mentions = all.filter((one) => one.id === id);
  const own = new Set(specs.flatMap(filesOf));
  for (const { token, span } of mentions) {
    if (!own.has(span.file)) refuse("it is named in a package", span);
    if (!token) refuse("its name is computed, or comes from a package", span);
  }
  const placeOf = ({ token, offset }: Mention): string => (token ? `${offset} ${keyOf(spanOf(token))}` : "");
  const places = new Set(mentions.map(placeOf));
  const shared = all.find((one) => one.id !== id && places.has(placeOf(one)));
  if (shared) refuse("two graphs share this code, and it names a node of each", shared.span);

  const tokens = new Set(mentions.map(({ token }) => keyOf(spanOf(token!))));
  const isEdited = (token: ts.Node): boolean => tokens.has(keyOf(spanOf(token)));
  for (const spec of specs) {
    const sources = spec.snapshot.sources(spec.candidate);
    const values = stringsIn(sources).filter((one) => isEdited(one) && !ts.isLiteralTypeNode(one.parent));
    const [escape] = values.flatMap((literal) => namesOf(spec).reach(literal).escapes);
    if (escape) refuse("a string that names it is also put to another use", spanOf(escape));
    const twin = readsNodeName(sources) && spelling(sources, node.name).find((token) => !isEdited(token));
    if (twin) refuse("the code reads a node's name as it runs, and may match it with this", spanOf(twin));
  }
  return uniqueBy(mentions, placeOf);
}

/** Such as `run.node`, or that of an error. It goes by the word alone, since a cast may hide the type. */
function readsNodeName({ files }: Sources): boolean {
  const isIt = (one: ts.Node): boolean =>
    isToken(one) &&
    one.text === "node" &&
    (ts.isBindingElement(one.parent) || (isAccess(one.parent) && calleeOf(one.parent.parent) !== one.parent));
  return files.some((file) => descendants(file, isIt).length > 0);
}

/** The strings and keys with some text. */
function spelling({ files }: Sources, text: string): ts.Node[] {
  const isIt = (one: ts.Node): boolean =>
    isToken(one) &&
    one.text === text &&
    (!ts.isIdentifier(one) || (ts.isObjectLiteralElement(one.parent) && one.parent.name === one));
  return files.flatMap((file) => descendants(file, isIt));
}

function editFor({ token, span, offset, node }: Mention, name: string): Edit {
  if (ts.isStringLiteralLikeNode(token!)) {
    const whole = token.text.slice(0, offset) + name + token.text.slice(offset + node.name.length);
    return { ...span, text: escaped(isPlain(token) ? name : whole, token) };
  }
  const key = /^[A-Za-z_$][\w$]*$/.test(name) ? name : `"${escaped(name)}"`;
  return { ...span, text: ts.isShorthandPropertyAssignment(token!.parent) ? `${key}: ${token!.getText()}` : key };
}

/** For a string with the same quotes as `like`. */
function escaped(text: string, like?: Token): string {
  const inner = JSON.stringify(text).slice(1, -1).replaceAll("\u2028", "\\u2028").replaceAll("\u2029", "\\u2029");
  const mark = like?.getText()[0] ?? '"';
  return mark === '"' ? inner : inner.replace(mark === "'" ? /'/g : /`|\$(?=\{)/g, "\\$&");
}
