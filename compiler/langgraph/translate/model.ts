// A LangGraph graph in graphc's words, as plain data. Names in its code are marks, since they are settled only when it
// is known which module each piece goes to.

/** Source text with marks in it. */
export type Snippet = string;

export interface Translation {
  /** The graph that was asked for, and then the graphs inside it. */
  specs: Draft[];
  pieces: Piece[];
  links: Link[];
  /** The names of the language and its host that the code uses, which no copy may take. */
  globals: Set<string>;
  notes: ImportNote[];
}

export interface SourceLine {
  file: string;
  line: number;
}

export interface ImportNote extends SourceLine {
  /** A `todo` fails the build. */
  kind: "todo" | "decide" | "differs" | "added";
  message: string;
}

/** A declaration or a statement that the spec has a copy of. */
export interface Piece {
  code: Snippet;
  /** Where it was. Absent for one that the source does not have. */
  file: string | undefined;
  /** The name of its module, if it is to be shared and has no file. */
  topic: string;
  position: number;
  /** It declares nothing but types. */
  isType: boolean;
  /** It was not at the top of a module, or is needed sooner there, so it may go wherever it is first used. */
  floats: boolean;
  /** The statements that go with it. */
  statements: number[];
}

/** What a name stands for. */
export interface Link {
  name: string;
  to: { piece: number } | { spec: number } | Import;
  /** Names that mean something else where it is used. */
  hidden: Set<string>;
}

export interface Import {
  /** A package, or an absolute path. */
  from: string;
  /** `*` is the whole module, and the empty name is an import for its effects. */
  imported: string;
  isType: boolean;
  /** `from` is a source file, whose extension in an import hangs on the project. */
  isSource?: boolean;
}

export interface Draft extends SourceLine {
  name: string;
  comments: string;
  /** What cannot be translated, as statements that fail the build. */
  todos: Snippet;
  state: Snippet;
  fields: DraftField[];
  input: string[] | undefined;
  output: string[] | undefined;
  start: DraftEdge;
  nodes: DraftNode[];
  /** A prebuilt agent has this in place of nodes and edges. */
  agent: DraftAgent | undefined;
  statements: number[];
  /** A mark for graphc's `END`. */
  end: Snippet;
  recursionLimit: number;
}

export interface DraftAgent {
  /** A mark for `toolAgent`. */
  make: Snippet;
  /** It needs more than the state that `toolAgent` has by default. */
  hasState: boolean;
  options: [key: string, value: Snippet][];
}

export interface DraftField extends SourceLine {
  name: string;
  /** Some code allows for its being unset. */
  isTested: boolean;
}

export interface DraftNode extends SourceLine {
  name: string;
  comments: string;
  /** One of `run`, `each` and `graph` comes last. */
  options: [key: string, value: Snippet][];
  edge: DraftEdge | undefined;
}

export interface DraftEdge {
  comments: string;
  code: Snippet;
}

/** How fields and nodes, by name, depart from their plainest form. graphc's checks tell which must. */
export interface Forms {
  /** Its type allows `undefined`. */
  optional: Set<string>;
  /** It starts as `undefined` though its type says otherwise, as in LangGraph. */
  unchecked: Set<string>;
  /** It keeps its own reducer. */
  reduced: Set<string>;
  /** The nodes that are sent less than their parameter's type says. */
  narrowed: Set<string>;
}

/** A use of a link, the same as a shorthand property, or the place of a piece's `export`. */
export type MarkKind = "name" | "shorthand" | "export";

// oxlint-disable-next-line no-control-regex -- no source text has this
export const MARKS = /\0(name|shorthand|export) (\d+)\0/g;

export function mark(kind: MarkKind, index: number): Snippet {
  return `\0${kind} ${index}\0`;
}

export function keyText(name: string): string {
  if (name === "__proto__") return '["__proto__"]';
  return /^[A-Za-z_$][\w$]*$/.test(name) ? name : JSON.stringify(name);
}

/** `key: value`, or the shorthand for that. */
export function property(links: readonly Link[], key: string, value: Snippet): Snippet {
  const [whole, , index] = new RegExp(MARKS).exec(value) ?? [];
  if (whole === value && links[Number(index)]!.name === key) return mark("shorthand", Number(index));
  return value === key && keyText(key) === key ? key : `${keyText(key)}: ${value}`;
}
