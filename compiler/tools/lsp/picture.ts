import { ResponseError, LSPErrorCodes } from "vscode-languageserver/node";
import { analysesIn } from "../../check/analysis.js";
import { hasErrors } from "../../diagnostics/diagnostic.js";
import { draw } from "../../draw/index.js";
import { WORK_TREE } from "../../project/disk/dependencies.js";
import { attempt, decode } from "../../typescript/files.js";
import { realOf } from "./documents.js";
import type { Spec } from "./projects.js";
import type { Session } from "./session.js";

/** Laying out a larger graph can take minutes, in which no edit would be checked. */
const MOST_NODES = 200;

/** What `graphc draw --format svg` would print. Nothing for a file that is no spec, or whose shape cannot be read. */
export function pictureOf(session: Session, file: string): { svg: string } | null {
  const real = realOf(file);
  // The picture may stay in view after its file is closed.
  const closed = session.documents.texts.has(real) ? undefined : attempt(() => decode(WORK_TREE.read(real)));
  if (closed === undefined || specAt(session, real)) return drawn(specAt(session, real));
  return session.suppose(new Map([[real, closed]]), () => drawn(specAt(session, real)));
}

function specAt(session: Session, real: string): Spec | undefined {
  return session.projects.flatMap((project) => project.specs()).find(({ candidate }) => candidate.real === real);
}

function drawn(spec: Spec | undefined): { svg: string } | null {
  const compiled = spec?.snapshot.compile(spec.candidate);
  if (!compiled?.isSpec || !compiled.analysis) return null;
  const { analysis, diagnostics, findings } = compiled;
  if (analysesIn(analysis).flatMap(({ graph }) => graph.nodes).length > MOST_NODES)
    throw new ResponseError(LSPErrorCodes.RequestFailed, "This graph is too large to draw here. Use graphc draw.");
  // With an error, nothing has been proved.
  const proved = hasErrors(diagnostics) ? {} : { bounds: analysis.bounds, cost: analysis.cost };
  return { svg: draw(analysis.graph, "svg", { ...proved, diagnostics, findings }) };
}
