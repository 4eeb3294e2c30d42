// A thread's checkpoints, and the dialog that branches from one.
import type { Checkpoint, Standing, Typed } from "./protocol.js";
import { badge, button, h, showDialog } from "./dom.js";
import { formOf } from "./form.js";
import { namesOf, repeatWarning } from "./steps.js";
import { changed } from "./values.js";

/** A badge is beside the nodes that it is about: those that ask, failed or were stopped, and not those that had finished. */
export function entryOf({ id, cause, changes, next, rest }: Checkpoint, onBranch: () => unknown): HTMLElement {
  const title = cause === "input" ? cause : "from" in cause ? `branch from #${cause.from}` : namesOf(cause);
  const halted = rest && namesOf(rest.nodes);
  const isApart = !!title && rest !== undefined && rest.status !== "done";
  const branch = Object.assign(button("Branch", onBranch, "small"), { ariaLabel: `Branch from #${id}` });
  const heading = h("h3", "", h("small", "", `#${id}`), title || halted || "no step");
  return h(
    "section",
    "entry",
    h("div", "row", heading, rest && !isApart && badge(rest.status), branch),
    ...(title || changes.length > 0 ? changed(changes) : []),
    isApart && h("div", "row rest", h("h4", "", halted), badge(rest.status)),
    rest?.problem !== undefined && h("pre", rest.status === "failed" ? "error" : "stopped", rest.problem),
    !rest && next.length > 0 && h("small", "", `Next: ${namesOf(next)}`),
  );
}

/** Only the fields that are edited are sent, so the others stay exactly as they were saved. */
export function askForEdits(
  id: string,
  { fields, next, repeats }: Standing,
  branch: (edits: Typed, onBegin: () => void) => Promise<string | undefined>,
): void {
  const rows = fields.map(({ control }) => ({ control }));
  const form = formOf(rows, {
    action: "Branch and run",
    beside: button("Cancel", () => close()),
    editsOnly: true,
    submit: (edits) => branch(edits, close),
  });
  const then = next.length > 0 ? `The run goes on with ${namesOf(next)}.` : "No node is left to run.";
  const close = showDialog(
    `Branch from #${id}`,
    h("p", "faint", `An edited field is replaced, and the others are kept. ${then}`),
    repeatWarning(repeats, "A branch"),
    form,
  );
}
