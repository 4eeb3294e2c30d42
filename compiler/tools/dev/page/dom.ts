// The only ways in which the page makes nodes. A string always becomes text.
import type { Markup } from "../../../draw/markup.js";

export type Content = Node | string | false | undefined;

export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> | string,
  ...content: Content[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  if (properties) Object.assign(element, typeof properties === "string" ? { className: properties } : properties);
  return fill(element, ...content);
}

export function fill<Parent extends Element>(parent: Parent, ...content: Content[]): Parent {
  parent.replaceChildren(...content.filter((one) => one !== false && one !== undefined));
  return parent;
}

export function button(text: string, onclick: () => unknown, className = ""): HTMLButtonElement {
  return h("button", { type: "button", className, onclick: () => void onclick() }, text);
}

export function problem(error: unknown): HTMLElement {
  return h("pre", { className: "error", role: "alert" }, error instanceof Error ? error.message : String(error));
}

export function badge(status: string): HTMLElement {
  return h("span", `badge ${status}`, status);
}

/** Gives a way to close it. */
export function showDialog(title: string, ...content: Content[]): () => void {
  const dialog = h("dialog", { ariaLabel: title, onclose: () => dialog.remove() }, h("h1", "", title), ...content);
  document.body.appendChild(dialog).showModal();
  return () => dialog.close();
}

/** A list to choose from. It keeps the focus when it is filled again. */
export function fillPicks(
  list: HTMLElement,
  picks: { isCurrent: boolean; choose(): void; content: Content[] }[],
): void {
  const focused = [...list.children].findIndex((item) => item.contains(document.activeElement));
  const buttons = picks.map((pick) =>
    h("button", { ariaCurrent: String(pick.isCurrent), onclick: () => pick.choose() }, ...pick.content),
  );
  fill(list, ...buttons.map((one) => h("li", "", one)));
  buttons[focused]?.focus();
}

export function svgOf({ tag, attributes, children }: Markup): SVGElement {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  for (const child of children) element.append(typeof child === "string" ? child : svgOf(child));
  return element;
}
