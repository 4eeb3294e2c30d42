import type { Control, Typed } from "./protocol.js";
import { fill, h, problem, type Content } from "./dom.js";

export interface FormRow {
  control: Control;
  /** What the value is sent under, if not the control's name. */
  key?: string;
  above?: Content;
}

interface FormOptions {
  /** The words on its button. */
  action: string;
  beside?: Content;
  /** Leaves out what was not edited, in place of what is empty. */
  editsOnly?: boolean;
  /** Gives the reason when the values are refused. */
  submit(values: Typed): Promise<string | undefined>;
}

function inputFor({ kind, name, text, required, choices = [] }: Control): HTMLElement & { value: string } {
  const start = { name, ...(required ? { value: text } : { placeholder: text.replace(/\s+/g, " ") }) };
  if (kind === "number") return h("input", { ...start, type: "number", step: "any", required });
  if (kind !== "choice") return h("textarea", { ...start, spellcheck: false });
  const options = ["", ...choices].map((value) => h("option", { value }, value));
  return h("select", { name, required }, ...options);
}

function jsonOf({ kind, name }: Control, text: string): string {
  if (kind === "text") return JSON.stringify(text);
  if (kind === "message") return JSON.stringify([text]);
  if (kind === "number") return JSON.stringify(Number(text));
  try {
    JSON.parse(text);
    return text;
  } catch (error) {
    if (kind === "loose") return JSON.stringify(text);
    throw new Error(`${name} is not valid JSON: ${(error as Error).message}`);
  }
}

export function formOf(questions: readonly FormRow[], options: FormOptions): HTMLFormElement {
  const rows = questions.map((question) => {
    const input = inputFor(question.control);
    return { ...question, input, first: input.value };
  });
  const refusal = h("div", { hidden: true });
  const refuse = (reason: unknown): void => {
    refusal.hidden = reason === undefined;
    if (reason !== undefined) fill(refusal, problem(reason)).scrollIntoView({ block: "nearest" });
  };
  const send = async (): Promise<string | undefined> => {
    const given = rows.filter(({ control, input, first }) =>
      options.editsOnly ? input.value !== first : control.required || input.value !== "",
    );
    return options.submit(given.map(({ control, input, key }) => [key ?? control.name, jsonOf(control, input.value)]));
  };

  const form = h(
    "form",
    "",
    ...rows.flatMap(({ control: { name, type, required, kind }, input, above }) => {
      const hint = [type || (kind === "loose" && "text or JSON"), !required && "optional"].filter(Boolean).join(" · ");
      return [above, h("label", "", h("span", { title: hint }, h("code", "", name), h("small", "", hint)), input)];
    }),
    refusal,
    h("div", "row", options.beside ?? h("small", "", "Ctrl+Enter"), h("button", "primary", options.action)),
  );
  form.onsubmit = (event) => {
    event.preventDefault();
    refuse(undefined);
    send().then(refuse, refuse);
  };
  form.onkeydown = (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
  };
  return form;
}
