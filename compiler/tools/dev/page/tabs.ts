import { h } from "./dom.js";

export interface Tabs<Name> {
  element: HTMLElement;
  current: Name;
  select(name: Name): void;
}

export function tabsOf<Name extends string>(panels: Record<Name, HTMLElement>, onSelect: () => void): Tabs<Name> {
  const names = Object.keys(panels) as Name[];
  const choose = (name: Name): void => {
    tabs.select(name);
    onSelect();
  };
  const buttons = names.map((name) => h("button", { role: "tab", onclick: () => choose(name) }, name));
  const tabs: Tabs<Name> = {
    element: h("div", { role: "tablist" }, ...buttons),
    current: names[0]!,
    select(chosen) {
      tabs.current = chosen;
      names.forEach((name, at) => {
        Object.assign(buttons[at]!, { ariaSelected: String(name === chosen), tabIndex: name === chosen ? 0 : -1 });
        Object.assign(panels[name], { role: "tabpanel", ariaLabel: name, tabIndex: 0, hidden: name !== chosen });
      });
    },
  };
  tabs.element.onkeydown = ({ key }) => {
    const shift = { ArrowLeft: names.length - 1, ArrowRight: 1 }[key];
    if (shift === undefined) return;
    const at = (names.indexOf(tabs.current) + shift) % names.length;
    choose(names[at]!);
    buttons[at]!.focus();
  };
  tabs.select(tabs.current);
  return tabs;
}
