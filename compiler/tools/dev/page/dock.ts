// The foot of the right-hand panel: whatever can be done next.
import type { Control, Standing, Start, Typed } from "./protocol.js";
import { button, fill, h, problem, showDialog, type Content } from "./dom.js";
import { formOf } from "./form.js";
import { namesOf, repeatWarning } from "./steps.js";
import { shown } from "./values.js";

export class Dock {
  private readonly controls = h("div", { className: "controls", tabIndex: -1 });
  /** Why the last start was refused. It is apart from the form, which may be gone by then. */
  private readonly refusal = h("div", { hidden: true });
  readonly element = h(
    "div",
    { className: "dock", oninput: () => this.refuse(undefined) },
    this.refusal,
    this.controls,
  );
  private readonly start: (start: Start) => Promise<string | undefined>;
  /** The last form of each kind. One that would be the same is kept, with what has been typed into it. */
  private readonly kept = new Map<string, { key: string; form: HTMLFormElement }>();
  private wantsFocus = false;

  constructor(start: Dock["start"]) {
    this.start = start;
  }

  /** The focus stays in the dock as its controls come and go. It skips Stop and Continue, which a second Enter would press. */
  show(...content: Content[]): void {
    const nodes = content.filter(Boolean);
    const old = this.controls.childNodes;
    if (nodes.length === old.length && nodes.every((one, at) => one === old[at])) return;
    const { activeElement } = document;
    this.wantsFocus = this.element.contains(activeElement) || (this.wantsFocus && activeElement === document.body);
    fill(this.controls, ...nodes);
    if (this.wantsFocus) (this.controls.querySelector<HTMLElement>("textarea, input, select") ?? this.controls).focus();
  }

  refuse(reason: string | undefined): void {
    fill(this.refusal, reason !== undefined && problem(reason)).hidden = reason === undefined;
    if (reason !== undefined) this.refusal.scrollIntoView({ block: "nearest" });
  }

  /** Stop is at the other end from every button that starts a run. */
  showRunning(stop: () => Promise<unknown>): void {
    if (this.controls.querySelector(".running")) return;
    const words = h("span", "", "Running…");
    const onStop = (): Promise<unknown> => {
      fill(words, "Stopping…");
      return stop().catch((error: Error) => this.refuse(error.message));
    };
    this.show(h("div", "row running", button("Stop", onStop), words));
  }

  offer(input: Control[], standing: Standing | null): void {
    const submitAs = (kind: "input" | "answers") => (values: Typed) => this.send({ kind, values });
    const isCutShort = standing?.status === "stopped" || standing?.status === "failed";
    const { questions = [] } = standing ?? {};
    const rows = questions.map(({ id, node, value, control }) => ({
      key: id,
      control,
      above: h("div", "question", h("small", "", `${node} asks`), shown(value)),
    }));
    const ask = (): HTMLFormElement => formOf(rows, { action: "Answer", submit: submitAs("answers") });
    if (questions.length > 0)
      return this.show(repeatWarning(standing!.repeats, "An answer"), this.keep("answers", questions, ask));
    const fields = input.map((control) => ({ control }));
    const form = this.keep("input", input, () => formOf(fields, { action: "Run", submit: submitAs("input") }));
    const isPaused = standing?.status === "paused";
    this.show(...(isCutShort || isPaused ? this.goingOn(standing) : []), !isPaused && form);
  }

  private goingOn({ next, repeats }: Standing): Content[] {
    const goOn = (): Promise<undefined> => this.send({ kind: "continue" });
    const confirm = (): void => {
      const close = showDialog(
        `Start ${namesOf(repeats)} again?`,
        repeatWarning(repeats, "Continuing"),
        h(
          "div",
          "row",
          button("Start it again", () => (close(), goOn())),
          Object.assign(
            button("Cancel", () => close(), "primary"),
            { autofocus: true },
          ),
        ),
      );
    };
    const left = next.length > 0 ? `Not finished: ${namesOf(next)}` : "The run has not finished.";
    const row = h("div", "row", h("span", "", left), button("Continue", repeats.length > 0 ? confirm : goOn));
    return [repeatWarning(repeats, "Continue"), row];
  }

  private async send(start: Start): Promise<undefined> {
    const refusal = await this.start(start);
    if (refusal !== undefined) this.refuse(refusal);
  }

  /** A message is sent once, where other input is likely to be wanted again. */
  clearMessages(input: Control[]): void {
    for (const box of this.kept.get("input")?.form.querySelectorAll("textarea") ?? [])
      if (input.some(({ name, kind }) => name === box.name && kind === "message")) box.value = "";
  }

  private keep(kind: string, from: unknown, make: () => HTMLFormElement): HTMLFormElement {
    const key = JSON.stringify(from);
    if (this.kept.get(kind)?.key !== key) this.kept.set(kind, { key, form: make() });
    return this.kept.get(kind)!.form;
  }
}
