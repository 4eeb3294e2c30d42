// What the run has used, by node. It stays in view under every tab.
import type { UsageRows } from "./protocol.js";
import { fill, h } from "./dom.js";

export class UsageTable {
  readonly element = h("section", { className: "usage", ariaLabel: "Usage", tabIndex: 0, hidden: true });

  show(rows: UsageRows): void {
    const lines = rows.map((row, at) => h("tr", "", ...row.map((cell) => h(at === 0 ? "th" : "td", "", cell))));
    fill(this.element, h("table", "", ...lines)).hidden = rows.length === 0;
  }
}
