// The steps of a thread's latest runs, as they happen.
import type { RunEvent } from "./protocol.js";
import { fill, h, problem } from "./dom.js";
import { changed, labelled, shown } from "./values.js";

const MOST_ENTRIES = 500;
const BEGINNINGS = { input: "input", answers: "answer", continue: "continued", branch: "branch" };

interface Entry {
  element: HTMLElement;
  /** The text of each message that is being streamed. */
  tokens: Map<string, HTMLElement>;
}

export function namesOf(nodes: readonly string[]): string {
  const counts = new Map<string, number>();
  for (const node of nodes) counts.set(node, (counts.get(node) ?? 0) + 1);
  return [...counts].map(([node, count]) => (count > 1 ? `${node} ×${count}` : node)).join(", ");
}

/** `what` is the action that would start these nodes again. */
export function repeatWarning(nodes: readonly string[], what: string): HTMLElement | false {
  const text =
    `${namesOf(nodes)} had begun after an answer of yours, and may have done some or all of its work. ` +
    `${what} starts it again from its beginning, so that work may be done twice.`;
  return nodes.length > 0 && h("p", { className: "warning", role: "alert" }, text);
}

export class Steps {
  readonly element = h("div", "");
  private readonly list = h("div", "");
  /** The latest step of each graph, by its path. */
  private readonly latest = new Map<string, Entry>();
  private isFollowing = true;
  private isScrollDue = false;

  constructor() {
    this.element.onscroll = () => {
      const { scrollHeight, scrollTop, clientHeight } = this.element;
      if (!this.isScrollDue) this.isFollowing = scrollHeight - scrollTop - clientHeight < 40;
    };
    this.clear();
  }

  clear(): void {
    this.latest.clear();
    fill(this.list);
    fill(this.element, h("p", "empty", "Run the graph to see each step, and what it changed."));
  }

  get isEmpty(): boolean {
    return this.list.childElementCount === 0;
  }

  begin({ kind, given }: Extract<RunEvent, { type: "began" }>): void {
    // A failure that the thread has gone on from is only a record.
    for (const old of this.list.querySelectorAll(".error")) Object.assign(old, { className: "past", role: null });
    const values = given.map(([label, value]) => (label ? labelled(label, shown(value)) : shown(value)));
    this.add(h("h2", "", BEGINNINGS[kind]), ...values);
  }

  end({ problem: why }: Extract<RunEvent, { type: "ended" }>): void {
    for (const message of this.list.querySelectorAll(".live")) message.classList.remove("live");
    if (why?.kind === "failed") this.add(problem(why.text));
    else if (why) this.add(h("pre", "stopped", why.kind === "refused" ? "The answer was refused." : why.text));
  }

  private add(...content: HTMLElement[]): HTMLElement {
    if (!this.list.parentNode) fill(this.element, this.list);
    const entry = this.list.appendChild(h("section", "entry", ...content));
    if (this.list.childElementCount > MOST_ENTRIES) this.list.firstElementChild!.remove();
    this.follow();
    return entry;
  }

  take(event: Extract<RunEvent, { step: number }>): void {
    const key = JSON.stringify(event.path);
    if (event.type === "step") {
      const names = namesOf(event.nodes.map((node) => [...event.path, node].join("/")));
      const title = h("h3", "", h("small", "", String(event.step)), names);
      const around = event.path.length > 0 ? this.latest.get(JSON.stringify(event.path.slice(0, -1))) : undefined;
      const element = around?.element.appendChild(h("section", "entry", title)) ?? this.add(title);
      this.latest.set(key, { element, tokens: new Map() });
    }
    const entry = this.latest.get(key);
    if (event.type === "note") entry?.element.append(labelled(`${event.node} emits`, shown(event.value)));
    if (event.type === "token" && entry) {
      if (!entry.tokens.has(event.message)) {
        const text = h("pre", "");
        entry.tokens.set(event.message, text);
        entry.element.append(h("div", "message live", h("small", "", event.node), text));
      }
      entry.tokens.get(event.message)!.append(event.text);
    }
    if (event.type === "changed" && entry) {
      const rows = changed(event.changes);
      // Streamed text gives way to the change that holds it.
      for (const text of entry.tokens.values()) {
        if (rows.some((row) => row.textContent.includes(text.textContent))) text.parentElement!.remove();
        else text.parentElement!.classList.remove("live");
      }
      entry.element.append(...rows);
    }
    this.follow();
  }

  /** Keeps the newest step in view, unless the reader has scrolled away. */
  follow(): void {
    if (!this.isFollowing || this.isScrollDue) return;
    this.isScrollDue = true;
    requestAnimationFrame(() => {
      this.element.scrollTop = this.element.scrollHeight;
      this.isScrollDue = false;
    });
  }
}
