// Copies the user's code, with LangGraph's forms rewritten, and gathers whatever that code needs.
import path from "node:path";
import { spanOf, ts } from "../../typescript/index.js";
import { rewrite } from "./forms.js";
import { mark, type Code, type FieldForms, type Import, type Link, type Note, type Piece } from "./model.js";
import { contains } from "./names.js";
import type { Survey } from "./survey.js";

export interface Edit {
  start: number;
  end: number;
  code: Code;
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
export interface Frame {
  roots: ts.Node[];
  /** The statements that fail the build, to go above it. */
  todos: string[];
  /** The code for a variable that differs from one node or field to the next. */
  given?: ((declaration: ts.Node) => Code | undefined) | undefined;
}

export class Copier {
  readonly pieces: Piece[] = [];
  readonly links: Link[] = [];
  readonly globals = new Set<string>();
  readonly notes: Note[] = [];
  /** The declarations that have a copy. */
  readonly copied = new Map<ts.Node, number>();
  readonly survey: Survey;
  readonly requirements: Requirements;
  readonly forms: FieldForms;
  frame: Frame = { roots: [], todos: [] };

  private readonly cwd: string;
  private readonly made = new Map<unknown, number>();
  private readonly linked = new Map<string, number>();
  private readonly pending: (() => void)[] = [];

  constructor(survey: Survey, requirements: Requirements, forms: FieldForms, cwd: string) {
    this.survey = survey;
    this.requirements = requirements;
    this.forms = forms;
    this.cwd = cwd;
  }

  code(node: ts.Node): Code {
    return rewrite(this, node) ?? this.edited(node);
  }

  /** Copies code that stands apart from its surroundings, so that their variables are not its own. */
  apart(node: ts.Node, given = this.frame.given): Code {
    return this.within({ ...this.frame, roots: [node], given }, () => this.code(node));
  }

  within<T>(frame: Frame, work: () => T): T {
    const outer = this.frame;
    this.frame = frame;
    const result = work();
    this.frame = outer;
    return result;
  }

  isInside(node: ts.Node): boolean {
    return this.frame.roots.some((root) => contains(root, node));
  }

  /** A node's text with its parts copied, except where an edit takes their place. */
  edited(node: ts.Node, edits: readonly Edit[] = [], start = node.getStart()): Code {
    const all = [...edits];
    ts.forEachChild(node, (child) => {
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
  piece(key: unknown, about: Partial<Piece>, roots: ts.Node[], write: (index: number) => Code): number {
    if (this.made.has(key)) return this.made.get(key)!;
    const [first] = roots;
    const file = first && path.resolve(first.getSourceFile().fileName);
    const piece = {
      code: "",
      file,
      topic: "state",
      position: first?.pos ?? -1,
      isType: false,
      floats: true,
      effects: [],
      ...about,
    };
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
  invent(key: unknown, name: string, about: Partial<Piece>, write: (name: Code) => Code, site?: ts.Node): Code {
    const piece = this.piece(
      key,
      about,
      [],
      (index) => mark("export", index) + write(this.use(name, { piece: index })),
    );
    return this.use(name, { piece }, site);
  }

  /** Writes the pieces that have been asked for. Says whether there were any. */
  flush(): boolean {
    const hadWork = this.pending.length > 0;
    while (this.pending.length > 0) this.pending.shift()!();
    return hadWork;
  }

  use(name: string, to: Link["to"], site?: ts.Node): Code {
    const key = JSON.stringify([name, "from" in to ? [to.from, to.imported] : to]);
    if (!this.linked.has(key)) this.linked.set(key, this.links.push({ name, to, hidden: new Set() }) - 1);
    const index = this.linked.get(key)!;
    const link = this.links[index]!;
    if ("from" in to && !to.isType) link.to = to;
    for (const local of site ? this.localsAt(site) : []) link.hidden.add(local);
    return mark("name", index);
  }

  /** Something that graphc exports. */
  own(name: string, site?: ts.Node, from = "graphc"): Code {
    return this.use(name, { from, imported: name, isType: /^[A-Z][a-z]/.test(name) } satisfies Import, site);
  }

  note(kind: Note["kind"], site: ts.Node, message: string): void {
    const { file, line } = spanOf(site);
    const isSame = (one: Note): boolean => one.file === file && one.line === line && one.message === message;
    if (!this.notes.some(isSame)) this.notes.push({ kind, file, line, message });
  }

  /** Makes the build fail, with a message, until a person has dealt with something. */
  refuse(site: ts.Node, message: string): undefined {
    const { file, line } = spanOf(site);
    const where = `${path.relative(this.cwd, file).split(path.sep).join("/")}:${line}`;
    const todo = `${JSON.stringify(`TODO ${where}: ${message}`)} satisfies never;\n`;
    if (!this.frame.todos.includes(todo)) this.frame.todos.push(todo);
    this.note("todo", site, message);
  }

  /** The names that the copied code itself declares around a place. */
  private localsAt(site: ts.Node): string[] {
    const names: string[] = [];
    for (let at = site; at && this.isInside(at); at = at.parent)
      for (const name of (at as { locals?: Map<string, unknown> }).locals?.keys() ?? []) names.push(name);
    return names;
  }
}
