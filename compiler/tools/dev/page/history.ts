// A thread's checkpoints, and the dialog that branches from one.
import type { Checkpoint, Standing, Typed } from "./protocol.js";
import { button, h } from "./dom.js";
import { formOf } from "./form.js";
import { namesOf } from "./steps.js";
import { changed } from "./values.js";

export function entryOf(checkpoint: Checkpoint, onBranch: () => unknown): HTMLElement {
  const { id, step, status, next, ran, branchedFrom, changes } = checkpoint;
  const title = branchedFrom
    ? `branch from #${branchedFrom}`
    : namesOf(ran) || (step === 0 && changes.length > 0 ? "input" : "no step");
  const branch = Object.assign(button("Branch", onBranch, "small"), { ariaLabel: `Branch from #${id}` });
  const badge = status !== "pending" && h("span", `badge ${status}`, status);
  const head = h("div", "row", h("h3", "", h("small", "", `#${id}`), title), badge, branch);
  const foot = next.length > 0 && h("small", "", `Next: ${namesOf(next)}`);
  return h("section", "entry", head, ...changed(changes), foot);
}

/** Only the fields that are edited are sent, so the others stay exactly as they were saved. */
export function askForEdits(
  id: string,
  { fields, next }: Standing,
  branch: (edits: Typed, onBegin: () => void) => Promise<string | undefined>,
): void {
  const rows = fields.map(({ control }) => ({ control }));
  const form = formOf(rows, {
    action: "Branch and run",
    beside: button("Cancel", () => dialog.close()),
    editsOnly: true,
    submit: (edits) => branch(edits, () => dialog.close()),
  });
  const title = `Branch from #${id}`;
  const then = next.length > 0 ? `The run goes on with ${namesOf(next)}.` : "No node is left to run.";
  const dialog = h(
    "dialog",
    { ariaLabel: title, onclose: () => dialog.remove() },
    h("h1", "", title),
    h("p", "faint", `An edited field is replaced, and the others are kept. ${then}`),
    form,
  );
  document.body.appendChild(dialog).showModal();
}
