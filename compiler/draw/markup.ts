/** An SVG element as data. A file gets it as text; the page builds nodes from it, and so never parses markup. */
export interface Markup {
  tag: string;
  attributes: Record<string, string>;
  children: (Markup | string)[];
}

export type Attributes = Record<string, string | number | false | undefined>;

export function markup(tag: string, attributes: Attributes, ...children: (Markup | string)[]): Markup {
  const given = Object.entries(attributes).flatMap(([name, value]) =>
    value === undefined || value === false ? [] : [[name, String(typeof value === "number" ? round(value) : value)]],
  );
  return { tag, attributes: Object.fromEntries(given) as Markup["attributes"], children };
}

export function round(length: number): number {
  return Math.round(length * 10) / 10;
}

function escape(text: string): string {
  return text.replace(/[&<>"]/g, (char) => `&#${char.charCodeAt(0)};`);
}

export function serialise({ tag, attributes, children }: Markup): string {
  const head = [tag, ...Object.entries(attributes).map(([name, value]) => `${name}="${escape(value)}"`)].join(" ");
  if (children.length === 0) return `<${head}/>\n`;
  const content = children.map((child) => (typeof child === "string" ? escape(child) : serialise(child))).join("");
  return `<${head}>${typeof children[0] === "string" ? "" : "\n"}${content}</${tag}>\n`;
}
