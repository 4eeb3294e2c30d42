import type { Diagnostic } from "./diagnostic.js";

/** What a reporter takes: a diagnostic, or something else that belongs to a place in a file. */
export interface Reportable extends Omit<Diagnostic, "code"> {
  code: string;
}

/** The lines that follow the message and the excerpt. */
export function remarksOf({ path, notes = [], help }: Reportable): string[] {
  return [
    ...(path ? [`path: ${["start", ...path].join(" → ")}`] : []),
    ...notes.map((note) => `note: ${note}`),
    ...(help ? [`help: ${help}`] : []),
  ];
}

/** All that a finding says, for a reader that shows the source itself. */
export function linesOf(finding: Reportable): string[] {
  const { message, label, cycle } = finding;
  return [
    message,
    ...(label ? [`here: ${label}`] : []),
    ...(cycle ? [`loop: ${[...cycle, cycle[0]].join(" → ")}`] : []),
    ...remarksOf(finding),
  ];
}
