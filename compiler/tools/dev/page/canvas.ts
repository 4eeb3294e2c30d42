// The middle of the page: a spec's picture, rules, bounds and diagnostics.
import type { View } from "./protocol.js";
import { button, fill, h, svgOf } from "./dom.js";

type Light = "active" | "visited" | "waiting" | "failed";

/** A picture that would shrink below this starts at its actual size. */
const SMALLEST = 0.6;

function byNode(title: string, facts: readonly [node: string, fact: string][]): HTMLElement | false {
  const rows = facts.map(([node, fact]) => h("tr", "", h("td", "", h("code", "", node)), h("td", "faint", fact)));
  return rows.length > 0 && h("details", "", h("summary", "faint", title), h("table", "", ...rows));
}

export class Canvas {
  readonly element: HTMLElement;
  private readonly summary = h("p", "faint");
  private readonly picture = h("div", { className: "canvas fit", tabIndex: 0, role: "group", ariaLabel: "Picture" });
  private readonly findings = h("div", "findings");
  private readonly zoom = button("Actual size", () => this.fit(!this.picture.classList.contains("fit")), "small");
  /** The nodes under each light, as `"sub/inner"`. */
  private readonly lights = new Map<Light, Set<string>>();
  private nodes: [string, Element][] = [];

  constructor(file: string) {
    const header = h("header", "row", h("div", "", h("h1", "", file), this.summary), this.zoom);
    this.element = h("section", { className: "graph", ariaLabel: "Graph" }, header, this.picture, this.findings);
  }

  show({ summary, picture, diagnostics, rules, visits }: View): void {
    fill(this.summary, summary);
    if (typeof picture !== "string" && this.nodes.length === 0) {
      const { width, height } = picture.attributes;
      this.fit(Math.min(this.picture.clientWidth / +width!, this.picture.clientHeight / +height!) > SMALLEST);
    }
    fill(this.picture, typeof picture === "string" ? h("p", "empty", picture) : svgOf(picture));
    fill(
      this.findings,
      ...diagnostics.map(({ severity, text }) => h("pre", severity, text)),
      byNode("Rules", rules),
      byNode("Bounds of one call", visits),
    );
    this.nodes = [...this.picture.querySelectorAll<SVGElement>(".node")].map((node) => [
      (JSON.parse(node.dataset.path!) as string[]).join("/"),
      node,
    ]);
    for (const [light, names] of this.lights) this.light(light, names);
  }

  light(light: Light, names: Iterable<string>): void {
    const lit = new Set(names);
    this.lights.set(light, lit);
    for (const [name, node] of this.nodes) node.classList.toggle(light, lit.has(name));
  }

  activate(names: readonly string[]): void {
    this.light("active", names);
    this.nodes.findLast(([name]) => name === names.at(-1))?.[1].scrollIntoView({ block: "nearest", inline: "nearest" });
    this.light("visited", [...(this.lights.get("visited") ?? []), ...names]);
  }

  private fit(fits: boolean): void {
    this.zoom.textContent = this.picture.classList.toggle("fit", fits) ? "Actual size" : "Fit";
  }

  darken(): void {
    for (const light of this.lights.keys()) this.light(light, []);
  }
}
