// Translates a LangGraph graph, and the code that it uses, into the parts of a spec. Nothing in it is run.
import type { FoundGraph, LangGraphProject } from "../read/index.js";
import { Copier, type Requirements } from "./copier.js";
import { copyStatements, noteLeftBehind } from "./statements.js";
import { draftOf } from "./graph.js";
import type { FieldForms, Translation } from "./model.js";
import { Survey } from "./survey.js";

/** The graphs of a project that are inside no other. */
export function outermostGraphs(project: LangGraphProject): FoundGraph[] {
  const inner = project.graphs.flatMap(({ builder }) => new Survey(project, builder).builders.slice(1));
  return project.graphs.filter(({ builder }) => !inner.some(({ site }) => site === builder.site));
}

/** Gives a function that translates the graph, with its fields in some forms. */
export function translator(
  project: LangGraphProject,
  { builder }: FoundGraph,
  cwd: string,
): (forms: FieldForms) => Translation {
  const survey = new Survey(project, builder);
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
