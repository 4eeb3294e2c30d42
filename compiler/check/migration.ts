// An entry of `migrate.nodes` that can never apply, since only the work of a node that is gone moves.
import { finding, type Finding } from "../diagnostics/messages.js";
import type { Analysis } from "./analysis.js";

export function checkMigration({ graph: { migration }, flow }: Analysis): Finding[] {
  return (migration?.nodes ?? []).flatMap(([node, successor]) =>
    node !== successor && flow.index(node) !== undefined
      ? finding("unused-migration", migration!.span, { node, successor })
      : [],
  );
}
