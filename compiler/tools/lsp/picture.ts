import { ResponseError, LSPErrorCodes } from "vscode-languageserver/node";
import { analysesIn } from "../../check/analysis.js";
import { hasErrors } from "../../diagnostics/diagnostic.js";
import { draw } from "../../draw/index.js";
import type { Session } from "./session.js";

/** Laying out a larger graph can take minutes, in which no edit would be checked. */
const MOST_NODES = 200;

/** What `graphc draw --format svg` would print. Nothing for a file that is no spec, or whose shape cannot be read. */
export function pictureOf(session: Session, real: string): { svg: string } | null {
  const [spec] = session.specsWith(real);
  const compiled = spec?.candidate.real === real ? spec.snapshot.compile(spec.candidate) : undefined;
  if (!compiled?.isSpec || !compiled.analysis) return null;
  const { analysis, diagnostics, findings } = compiled;
  if (analysesIn(analysis).flatMap(({ graph }) => graph.nodes).length > MOST_NODES)
    throw new ResponseError(LSPErrorCodes.RequestFailed, "This graph is too large to draw here. Use graphc draw.");
  // With an error, nothing has been proved.
  const proved = hasErrors(diagnostics) ? {} : { bounds: analysis.bounds, cost: analysis.cost };
  return { svg: draw(analysis.graph, "svg", { ...proved, diagnostics, findings }) };
}
