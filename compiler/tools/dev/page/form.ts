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

interface Input {
  elements: HTMLElement[];
  read(): string;
}

function inputFor({ kind, name, text, required, choices = [], others = [] }: Control): Input {
  const start = { name, ...(required ? { value: text } : { placeholder: text.replace(/\s+/g, " ") }) };
  if (kind !== "choice") {
    const box =
      kind === "number"
        ? h("input", { ...start, type: "number", step: "any", required })
        : h("textarea", { ...start, spellcheck: false });
    return { elements: [box], read: () => box.value };
  }
  const options = ["", ...choices].map((value) => h("option", { value, selected: required && value === text }, value));
  const select = h(
    "select",
    { name, required },
    ...options,
    ...others.map(([label, value]) => h("option", { value }, label)),
  );
  if (others.length === 0) return { elements: [select], read: () => select.value };
  const json = h("textarea", { ariaLabel: `${name} as JSON`, spellcheck: false, hidden: true });
  select.onchange = () => Object.assign(json, { hidden: select.selectedIndex < options.length, value: select.value });
  return { elements: [select, json], read: () => json.value };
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
    return { ...question, input, first: input.read() };
  });
  const refusal = h("div", { hidden: true });
  const refuse = (reason: unknown): void => {
    refusal.hidden = reason === undefined;
    if (reason !== undefined) fill(refusal, problem(reason)).scrollIntoView({ block: "nearest" });
  };
  const send = async (): Promise<string | undefined> => {
    const given = rows.filter(({ control, input, first }) =>
      options.editsOnly ? input.read() !== first : control.required || input.read() !== "",
    );
    return options.submit(given.map(({ control, input, key }) => [key ?? control.name, jsonOf(control, input.read())]));
  };

  const form = h(
    "form",
    "",
    ...rows.flatMap(({ control: { name, type, required, kind }, input, above }) => {
      const hint = [type || (kind === "loose" && "text or JSON"), !required && "optional"].filter(Boolean).join(" · ");
      return [
        above,
        h("label", "", h("span", { title: hint }, h("code", "", name), h("small", "", hint)), ...input.elements),
      ];
    }),
    refusal,
    h("div", "row", options.beside ?? h("small", "", "Ctrl+Enter"), h("button", "primary", options.action)),
  );
  form.onsubmit = (event) => {
    event.preventDefault();
    refuse(undefined);
    send().then(refuse, refuse);
  };
  form.oninput = () => refuse(undefined);
  form.onkeydown = (event) => {
    if (event.key !== "Enter") return;
    const isChord = event.ctrlKey || event.metaKey;
    // A key that is held down would also send the form that comes next.
    if (isChord || (event.repeat && !(event.target instanceof HTMLTextAreaElement))) event.preventDefault();
    if (isChord && !event.repeat) form.requestSubmit();
  };
  return form;
}
