// Reads the LangGraph.js graphs of some files. Nothing in them is run.
import path from "node:path";
import { UsageError } from "../../diagnostics/usage-error.js";
import type { Graph, Ignore, Span } from "../../graph/graph.js";
import { methodOf, spanIn, spanOf, ts, type Program } from "../../typescript/index.js";
import { readIgnores } from "../../read/spec/ignores.js";
import { ProjectEvaluator } from "./evaluator.js";
import { findBuilders } from "./find.js";
import { deriveGraph, type Derived } from "./graph.js";
import { sitesOf, type Builder } from "./model.js";
import { loadProject, ProjectSources, type Workspaces } from "./program.js";
import { nameAt } from "./syntax.js";
import type { Unread } from "./unread.js";

export { MENTIONS_BUILDER } from "./syntax.js";

export interface FoundGraph {
  name: string;
  span: Span;
  /** What the source says, with its syntax. */
  builder: Builder;
  /** Why it could not be read in full. */
  gaps: (Unread & { span: Span })[];
  /** Absent if reading failed, which is then among the gaps. */
  derived: Derived | undefined;
}

export interface LangGraphProject {
  graphs: FoundGraph[];
  /** The evaluator that the values of each builder belong to. It has the program and the checker. */
  ev: ProjectEvaluator;
  /** Reads a builder that is not among `graphs`, such as a subgraph from another file. */
  derive: (builder: Builder) => Derived | undefined;
  /** The comments that silence findings in a file. */
  ignoresIn: (file: string) => Ignore[];
}

/** `files` are absolute, and not none. What they import is read as far as it is needed. */
export function readLangGraph(files: readonly string[], workspaces: Workspaces): LangGraphProject {
  return refusingDepth(() => readProject(files, workspaces));
}

export function refusingDepth<T>(read: () => T): T {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    throw new UsageError("a file nests too deeply, as a chain of thousands of calls does; name the other files");
  }
}

function readProject(files: readonly string[], workspaces: Workspaces): LangGraphProject {
  const { program, usersOf } = loadProject(files, workspaces);
  const given = files.flatMap((file) => program.getSourceFile(file) ?? []);
  const imported = program.codeFiles().filter((file) => /\bnew (State|Message)Graph\b/.test(file.text));
  const roots = [...new Set([...given, ...imported])];
  const ev = new ProjectEvaluator(new ProjectSources(program, given[0]!), roots);

  const derived = new Map<Builder, Derived | undefined>();
  const childOf = (child: Builder): Graph | undefined => (child.gaps.length > 0 ? undefined : derive(child)?.graph);
  const derive = (builder: Builder): Derived | undefined => {
    if (derived.has(builder)) return derived.get(builder);
    derived.set(builder, undefined);
    try {
      derived.set(builder, deriveGraph(ev.library, builder, usersOf, childOf));
    } catch (error) {
      if (process.env.GRAPHC_DEBUG) throw error;
      builder.gaps.push({ cause: "crash", error: String(error), syntax: builder.site });
    }
    return derived.get(builder);
  };
  const isAsked = (builder: Builder): boolean => sitesOf(builder).some((site) => given.includes(site.getSourceFile()));
  const graphs = findBuilders(ev, roots, usersOf)
    .filter(isAsked)
    .map((builder): FoundGraph => {
      const read = derive(builder);
      const gaps = [
        ...syntaxGaps(program, builder),
        ...builder.gaps.map(({ syntax, ...unread }) => ({ ...unread, span: spanOf(shortened(syntax)) })),
      ];
      return { name: nameAt(builder.site), span: spanOf(shortened(builder.site)), builder, gaps, derived: read };
    })
    .sort((a, b) => (a.span.file === b.span.file ? a.span.line - b.span.line : a.span.file < b.span.file ? -1 : 1));
  const ignoresIn = (file: string): Ignore[] => {
    const source = program.getSourceFile(path.resolve(file));
    return source ? readIgnores(source) : [];
  };
  return { graphs, ev, derive, ignoresIn };
}

function syntaxGaps(program: Program, { site }: Builder): FoundGraph["gaps"] {
  const file = site.getSourceFile();
  // The codes from 8000 on object to types in JavaScript, which parse all the same.
  const error = program.syntaxErrors([file])[0]!.find(({ code }) => code < 8000);
  if (!error) return [];
  return [{ cause: "syntax", error: error.text.replaceAll("\n", " "), span: spanIn(file, error.start, error.end) }];
}

/** A call in a chain spans the whole chain, so its method's name stands for it. */
function shortened(node: ts.Node): ts.Node {
  if (ts.isNewExpression(node)) return node.expression;
  return methodOf(node) && ts.isCallExpression(node) && ts.isPropertyAccessExpression(node.expression)
    ? node.expression.name
    : node;
}
