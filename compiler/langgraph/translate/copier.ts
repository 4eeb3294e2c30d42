// Copies the user's code, with LangGraph's forms rewritten, and gathers whatever that code needs.
import path from "node:path";
import { shownPath } from "../../diagnostics/report.js";
import { contains, namesDeclaredBy, spanOf, ts } from "../../typescript/index.js";
import { rewrite } from "./rewrite.js";
import { mark, type Snippet, type Forms, type Link, type ImportNote, type Piece, type SourceLine } from "./model.js";
import type { Survey } from "./survey.js";

export interface Edit {
  start: number;
  end: number;
  code: Snippet;
}

/** What is learnt in one pass, and changes code that the pass may already have copied. */
export interface Requirements {
  /** The functions that get a `run` parameter, and the values that become functions of the run. */
  needRun: Set<ts.Node>;
  /** The classes that have a copy, which must then serve as their type too. */
  classes: Set<ts.Node>;
  /** What the context holds, by key. The keys `configurable` and `context` of the config start with a dot. */
  context: Map<string, ts.Node>;
}

/** The code that is being copied. */
export interface CopyScope {
  roots: ts.Node[];
  /** The statements that fail the build, to go above it. */
  todos: string[];
  /** The code for a variable that differs from one node or field to the next. */
  given?: ((declaration: ts.Node) => Snippet | undefined) | undefined;
}

export class Copier {
  readonly pieces: Piece[] = [];
  readonly links: Link[] = [];
  readonly globals = new Set<string>();
  readonly notes: ImportNote[] = [];
  /** The declarations that have a copy. */
  readonly copied = new Map<ts.Node, number>();
  readonly survey: Survey;
  readonly requirements: Requirements;
  readonly forms: Forms;
  scope: CopyScope = { roots: [], todos: [] };

  private readonly cwd: string;
  private readonly made = new Map<unknown, number>();
  private readonly linked = new Map<string, number>();
  private readonly pending: (() => void)[] = [];

  constructor(survey: Survey, requirements: Requirements, forms: Forms, cwd: string) {
    this.survey = survey;
    this.requirements = requirements;
    this.forms = forms;
    this.cwd = cwd;
  }

  code(node: ts.Node): Snippet {
    return rewrite(this, node) ?? this.edited(node);
  }

  /** Copies code that stands apart from its surroundings, so that their variables are not its own. */
  apart(node: ts.Node, given = this.scope.given): Snippet {
    return this.within({ ...this.scope, roots: [node], given }, () => this.code(node));
  }

  within<T>(scope: CopyScope, work: () => T): T {
    const outer = this.scope;
    this.scope = scope;
    const result = work();
    this.scope = outer;
    return result;
  }

  isInside(node: ts.Node): boolean {
    return this.scope.roots.some((root) => contains(root, node));
  }

  /** A node's text with its parts copied, except where an edit takes their place. */
  edited(node: ts.Node, edits: readonly Edit[] = [], start = node.getStart()): Snippet {
    const all = [...edits];
    node.forEachChild((child) => {
      const [from, end] = [child.getStart(), child.end];
      if (from >= start && !edits.some((edit) => edit.start <= from && end <= edit.end))
        all.push({ start: from, end, code: this.code(child) });
    });
    const { text } = node.getSourceFile();
    let [code, at] = ["", start];
    for (const edit of all.sort((a, b) => a.start - b.start || a.end - b.end)) {
      code += text.slice(at, edit.start) + edit.code;
      at = edit.end;
    }
    return code + text.slice(at, node.end);
  }

  /** The piece for a key. Its code is written later, so that a long chain of uses is no deep recursion. */
  piece(key: unknown, about: Partial<Piece>, roots: ts.Node[], write: (index: number) => Snippet): number {
    if (this.made.has(key)) return this.made.get(key)!;
    const [first] = roots;
    const file = first && path.resolve(first.getSourceFile().fileName);
    const position = first?.pos ?? -1;
    const piece = { code: "", file, topic: "state", position, isType: false, floats: true, statements: [], ...about };
    const index = this.pieces.push(piece) - 1;
    this.made.set(key, index);
    this.pending.push(() => {
      const todos: string[] = [];
      const code = this.within({ roots, todos }, () => write(index));
      piece.code = todos.join("") + code;
    });
    return index;
  }

  /** A declaration that the source does not have. `write` gets its name. */
  invent(
    key: unknown,
    name: string,
    about: Partial<Piece>,
    write: (name: Snippet) => Snippet,
    site?: ts.Node,
  ): Snippet {
    const declaration = (piece: number): Snippet => mark("export", piece) + write(this.use(name, { piece }));
    return this.use(name, { piece: this.piece(key, about, [], declaration) }, site);
  }

  /** Writes the pieces that have been asked for. Says whether there were any. */
  flush(): boolean {
    const hadWork = this.pending.length > 0;
    while (this.pending.length > 0) this.pending.shift()!();
    return hadWork;
  }

  use(name: string, to: Link["to"], site?: ts.Node): Snippet {
    const key = JSON.stringify([name, "from" in to ? [to.from, to.imported] : to]);
    if (!this.linked.has(key)) this.linked.set(key, this.links.push({ name, to, hidden: new Set() }) - 1);
    const index = this.linked.get(key)!;
    const link = this.links[index]!;
    if ("from" in to && !to.isType) link.to = to;
    for (const local of site ? this.localsAt(site) : []) link.hidden.add(local);
    return mark("name", index);
  }

  /** Something that graphc exports. */
  own(name: string, site?: ts.Node, from = "graphc"): Snippet {
    return this.use(name, { from, imported: name, isType: /^[A-Z][a-z]/.test(name) }, site);
  }

  /** Something that graphc exports for LangChain. */
  adapter(name: string, site?: ts.Node): Snippet {
    return this.own(name, site, "graphc/langchain");
  }

  differs(site: ts.Node, message: string): void {
    this.note("differs", spanOf(site), message);
  }

  decide(site: ts.Node, message: string): void {
    this.note("decide", spanOf(site), message);
  }

  added(site: ts.Node, message: string): void {
    this.note("added", spanOf(site), message);
  }

  private note(kind: ImportNote["kind"], { file, line }: SourceLine, message: string): void {
    const isSame = (one: ImportNote): boolean => one.file === file && one.line === line && one.message === message;
    if (!this.notes.some(isSame)) this.notes.push({ kind, file, line, message });
  }

  /** Makes the build fail, with a message, until a person has dealt with something. */
  refuse(site: ts.Node, message: string): undefined {
    const { file, line } = spanOf(site);
    const where = `${shownPath(file, this.cwd)}:${line}`;
    const todo = `${JSON.stringify(`TODO ${where}: ${message}`)} satisfies never;\n`;
    if (!this.scope.todos.includes(todo)) this.scope.todos.push(todo);
    this.note("todo", { file, line }, message);
  }

  /** The names that the copied code itself declares around a place. */
  private localsAt(site: ts.Node): string[] {
    const names: string[] = [];
    for (let at = site; at && this.isInside(at); at = at.parent) names.push(...namesDeclaredBy(at));
    return names;
  }
}
