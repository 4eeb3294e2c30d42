// The foot of the right-hand panel: whatever can be done next.
import type { Control, Forms, Standing, Start, Typed } from "./protocol.js";
import { button, fill, h, type Content } from "./dom.js";
import { formOf } from "./form.js";
import { namesOf } from "./steps.js";
import { shown } from "./values.js";

const ANYTHING: Control = { name: "", kind: "loose", type: "", required: true, text: "" };

export class Dock {
  readonly element = h("div", { className: "dock", tabIndex: -1 });
  private readonly start: (start: Start) => Promise<string | undefined>;
  /** The last form of each kind. One that would be the same is kept, with what has been typed into it. */
  private readonly kept = new Map<string, { key: string; form: HTMLFormElement }>();
  private wantsFocus = false;

  constructor(start: Dock["start"]) {
    this.start = start;
  }

  /** The focus stays in the dock as its controls come and go. It skips Stop, which a second Enter would press. */
  show(...content: Content[]): void {
    const nodes = content.filter(Boolean);
    const old = this.element.childNodes;
    if (nodes.length === old.length && nodes.every((one, at) => one === old[at])) return;
    const { activeElement } = document;
    this.wantsFocus = this.element.contains(activeElement) || (this.wantsFocus && activeElement === document.body);
    fill(this.element, ...nodes);
    if (this.wantsFocus)
      (this.element.querySelector<HTMLElement>("textarea, input, select, .primary") ?? this.element).focus();
  }

  offer({ input, answers }: Forms, standing: Standing | null): void {
    const questions = (standing?.questions ?? []).map(({ id, node, value }) => ({
      key: id,
      control: { ...(answers.find(([name]) => name === node)?.[1] ?? ANYTHING), name: "answer" },
      above: h("div", "question", h("small", "", `${node} asks`), shown(value)),
    }));
    const submitAs = (kind: "input" | "answers") => (values: Typed) => this.start({ kind, values });
    const ask = (): HTMLFormElement => formOf(questions, { action: "Answer", submit: submitAs("answers") });
    if (questions.length > 0) return this.show(this.keep("answers", questions, ask));
    const fields = input.map((control) => ({ control }));
    const form = this.keep("input", input, () => formOf(fields, { action: "Run", submit: submitAs("input") }));
    const isOver = !standing || standing.status === "done";
    const left = standing?.next.length ? `Not finished: ${namesOf(standing.next)}` : "The run has not finished.";
    const goOn = button("Continue", () => this.start({ kind: "continue" }));
    this.show(!isOver && h("div", "row", h("span", "", left), goOn), standing?.status !== "paused" && form);
  }

  /** A message is sent once, where other input is likely to be wanted again. */
  clearMessages({ input }: Forms): void {
    for (const box of this.kept.get("input")?.form.querySelectorAll("textarea") ?? [])
      if (input.some(({ name, kind }) => name === box.name && kind === "message")) box.value = "";
  }

  private keep(kind: string, from: unknown, make: () => HTMLFormElement): HTMLFormElement {
    const key = JSON.stringify(from);
    if (this.kept.get(kind)?.key !== key) this.kept.set(kind, { key, form: make() });
    return this.kept.get(kind)!.form;
  }
}
