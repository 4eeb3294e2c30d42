import { ResponseError, LSPErrorCodes } from "vscode-languageserver/node";
import { analysesIn } from "../../check/analysis.js";
import type { CompiledSpec, Helper } from "../../compile.js";
import { hasErrors } from "../../diagnostics/diagnostic.js";
import { draw } from "../../draw/index.js";
import { unsavedFiles } from "../../project/disk/unsaved.js";
import { LiveProject } from "../../project/live.js";
import { attempt } from "../../typescript/files.js";
import { realOf } from "./documents.js";
import { realRootFor } from "./projects.js";
import type { Session } from "./session.js";

/** Laying out a larger graph can take minutes, in which no edit would be checked. */
const MOST_NODES = 200;

/** What `graphc draw --format svg` would print. Nothing for a file that is no spec, or whose shape cannot be read. */
export function pictureOf(session: Session, file: string): { svg: string } | null {
  const compiled = compiledAt(session, file);
  if (!compiled?.isSpec || !compiled.analysis) return null;
  const { analysis, diagnostics, findings } = compiled;
  if (analysesIn(analysis).flatMap(({ graph }) => graph.nodes).length > MOST_NODES)
    throw new ResponseError(LSPErrorCodes.RequestFailed, "This graph is too large to draw here. Use graphc draw.");
  // With an error, nothing has been proved.
  const proved = hasErrors(diagnostics) ? {} : { bounds: analysis.bounds, cost: analysis.cost };
  return { svg: draw(analysis.graph, "svg", { ...proved, diagnostics, findings }) };
}

function compiledAt(session: Session, file: string): CompiledSpec | Helper | undefined {
  const real = realOf(file);
  const spec = session.projects.flatMap((project) => project.specs()).find(({ candidate }) => candidate.real === real);
  if (spec) return spec.snapshot.compile(spec.candidate);
  const { texts } = session.documents;
  if (texts.has(real)) return undefined;
  // A picture may stay in view after the last file of its project is closed.
  const live = new LiveProject(
    realRootFor(file, session.paths),
    unsavedFiles(() => texts),
  );
  const snapshot = attempt(() => live.snapshot([file]));
  return snapshot?.candidates.length === 1 ? snapshot.compile(snapshot.candidates[0]!) : undefined;
}
