import type { Change, Shown } from "./protocol.js";
import { h, type Content } from "./dom.js";

export function shown(value: Shown): HTMLElement {
  if ("text" in value) return h("pre", "", value.text);
  if ("texts" in value) return h("div", "", ...value.texts.map((text) => h("pre", "message", text)));
  const messages = value.messages.map(({ role, text, calls }) =>
    h("div", "message", h("small", "", role), h("pre", "", text), ...calls.map((call) => h("pre", "call", call))),
  );
  return h("div", "", ...messages);
}

export function labelled(label: string, ...content: Content[]): HTMLElement {
  return h("div", "change", h("code", "", label), h("div", "", ...content));
}

export function changed(changes: readonly Change[]): HTMLElement[] {
  if (changes.length === 0) return [h("small", "", "Nothing changed.")];
  return changes.map(({ field, added, before, after }) =>
    labelled(added ? `${field} +` : field, before && "text" in before && h("del", "", shown(before)), shown(after)),
  );
}
