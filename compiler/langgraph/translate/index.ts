// Translates a LangGraph graph, and the code that it uses, into the parts of a spec. Nothing in it is run.
import { descendants, spanOf, ts } from "../../typescript/index.js";
import type { FoundGraph, LangGraphProject } from "../read/index.js";
import type { Builder } from "../read/model.js";
import { nameAt } from "../read/syntax.js";
import { Copier, type Requirements } from "./copier.js";
import { copyStatements, noteLeftBehind } from "./statements.js";
import { draftOf } from "./graph.js";
import type { Forms, Translation } from "./model.js";
import { makerOf, type Prebuilt } from "./prebuilt.js";
import { Survey } from "./survey.js";

/** A graph or a prebuilt agent that can be imported. */
export interface Candidate extends Pick<FoundGraph, "name" | "span" | "gaps"> {
  site: ts.Node;
  source: Builder | Prebuilt;
}

/** The graphs of a file, and then its agents. */
export function candidatesIn(project: LangGraphProject, file: string): Candidate[] {
  const survey = new Survey(project);
  const source = project.ev.sources.program.getSourceFile(file);
  const calls = source && /create(React)?Agent\b/.test(source.text) ? descendants(source, ts.isCallExpression) : [];
  const agents = (calls as ts.CallExpression[]).flatMap((site): Candidate[] => {
    const maker = makerOf(survey, site);
    const about = { name: nameAt(site), span: spanOf(site), gaps: [], site };
    return maker ? [{ ...about, source: { maker, call: site, site, inlined: new Map() } }] : [];
  });
  return [...project.graphs.map((graph) => ({ ...graph, site: graph.builder.site, source: graph.builder })), ...agents];
}

/** Those that are inside no other. An agent counts only where there is no graph. */
export function outermost(project: LangGraphProject, candidates: readonly Candidate[]): Candidate[] {
  const graphs = candidates.filter(({ source }) => !("maker" in source));
  const all = graphs.length > 0 ? graphs : [...candidates];
  if (all.length === 1) return all;
  const inner = all.flatMap(({ source }) => {
    const { builders, agents } = new Survey(project, source);
    return builders.slice(1).map((builder) => agents.get(builder)?.call ?? builder.site);
  });
  return all.filter(({ site }) => !inner.includes(site));
}

/** Gives a function that translates the graph, with its fields in some forms. */
export function translator(
  project: LangGraphProject,
  { source }: Candidate,
  cwd: string,
): (forms: Forms) => Translation {
  const survey = new Survey(project, source);
  const requirements: Requirements = { needRun: new Set(), classes: new Set(), context: new Map() };
  const known = (): number => requirements.needRun.size + requirements.classes.size + requirements.context.size;
  return function translate(forms): Translation {
    const before = known();
    const c = new Copier(survey, requirements, forms, cwd);
    const specs = survey.builders.map((one) => draftOf(c, one));
    c.flush();
    do specs[0]!.statements = copyStatements(c);
    while (c.flush());
    noteLeftBehind(c);
    return known() > before
      ? translate(forms)
      : { specs, pieces: c.pieces, links: c.links, globals: c.globals, notes: c.notes };
  };
}
