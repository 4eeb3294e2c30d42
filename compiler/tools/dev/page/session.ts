// One spec on the page, and the thread that is open. It lives on while another spec is shown, and so does its run.
import type { Forms, RunEvent, Standing, Start } from "./protocol.js";
import { ask } from "./api.js";
import { Canvas } from "./canvas.js";
import { Dock } from "./dock.js";
import { button, fill, fillPicks, h, problem } from "./dom.js";
import { askForEdits, entryOf } from "./history.js";
import { Steps } from "./steps.js";
import { tabsOf } from "./tabs.js";
import { UsageTable } from "./usage.js";
import { labelled, shown } from "./values.js";

const PAGE = 100;
const BEGINNINGS = { input: "input", answers: "answer", continue: "continued", branch: "branch" };

export class Session {
  readonly main: HTMLElement[];
  readonly side: HTMLElement[];
  private readonly file: string;
  private readonly canvas: Canvas;
  private readonly steps = new Steps();
  private readonly usage = new UsageTable();
  private readonly dock = new Dock((start) => this.run(start));
  private readonly panels = { Steps: this.steps.element, State: h("div", ""), History: h("div", "") };
  private readonly tabs = tabsOf(this.panels, () => void this.showHistory());
  private readonly status = h("span", { role: "status" });
  private readonly threads = h("ul", "picks");
  /** Absent while the spec has an error. */
  private forms: Forms | undefined;
  private thread: string | undefined;
  private isRunning = false;
  /** Counts what has made earlier replies out of date. */
  private turn = 0;
  private saves = 0;

  constructor(file: string) {
    this.file = file;
    this.canvas = new Canvas(file);
    const header = h("header", "row", this.tabs.element, this.status);
    const parts = [header, ...Object.values(this.panels), this.usage.element, this.dock.element];
    this.main = [this.canvas.element, h("section", { className: "thread", ariaLabel: "Thread" }, ...parts)];
    this.side = [h("h2", "", "Threads"), this.threads];
    this.dock.show(h("p", "faint", "Reading the spec…"));
  }

  /** Reads the spec again. */
  async load(): Promise<void> {
    const { file } = this;
    const save = ++this.saves;
    try {
      const view = await ask("view", { file });
      if (save === this.saves) this.canvas.show(view);
      const forms = view.canRun ? await ask("forms", { file }) : undefined;
      if (save !== this.saves) return;
      this.forms = forms;
      await this.refresh();
    } catch (error) {
      if (save === this.saves && !this.isRunning) this.dock.show(problem(error));
    }
  }

  private open(thread: string | undefined): void {
    this.thread = thread;
    this.steps.clear();
    this.usage.show([]);
    this.canvas.darken();
    this.tabs.select(thread === undefined ? "Steps" : "History");
    for (const panel of [this.panels.State, this.panels.History, this.dock.element])
      fill(panel, h("p", "empty", "Loading…"));
    void this.refresh();
  }

  private setStatus(status: string | undefined): void {
    fill(this.status, status && h("span", `badge ${status}`, status));
  }

  /** Shows where the thread stands. */
  private async refresh(): Promise<void> {
    const { file, thread, forms } = this;
    if (this.isRunning) return;
    const turn = ++this.turn;
    try {
      await this.showThreads();
      const standing = forms && thread !== undefined ? await ask("standing", { file, thread }) : null;
      if (turn !== this.turn) return;
      this.showState(standing);
      if (forms) this.dock.offer(forms, standing);
      else this.dock.show(h("p", "faint", "This spec has an error, so it does not run. Mend it and save."));
      this.steps.follow();
      await this.showHistory();
    } catch (error) {
      if (turn !== this.turn) return;
      this.setStatus(undefined);
      this.dock.show(
        problem(error),
        h(
          "div",
          "",
          button("Try again", () => this.refresh()),
        ),
      );
    }
  }

  private async showThreads(): Promise<void> {
    const threads = await ask("threads", { file: this.file });
    fillPicks(
      this.threads,
      [{ id: undefined, title: "+ New thread" }, ...threads].map(({ id, title }) => ({
        isCurrent: id === this.thread,
        choose: () => this.open(id),
        content: [h("span", { title }, title || "no input"), id && h("code", "", id)],
      })),
    );
  }

  private showState(standing: Standing | null): void {
    this.setStatus(standing?.status === "pending" ? "unfinished" : standing?.status);
    this.canvas.light("waiting", standing?.questions.map(({ node }) => node) ?? []);
    this.usage.show(standing?.usage ?? []);
    const fields = standing?.fields.map((field) => h("div", "entry", labelled(field.control.name, shown(field.shown))));
    fill(this.panels.State, ...(fields ?? [h("p", "empty", "The state of a thread is shown here.")]));
  }

  private async showHistory(most = PAGE): Promise<void> {
    const { file, thread, turn } = this;
    const panel = this.panels.History;
    if (this.tabs.current !== "History") return;
    if (thread === undefined || !this.forms || this.isRunning)
      return void fill(panel, h("p", "empty", "The checkpoints of a thread are shown here, between its runs."));
    try {
      const checkpoints = await ask("history", { file, thread, most });
      if (turn !== this.turn) return;
      const earlier = button("Show earlier", () => this.showHistory(most + PAGE));
      const entries = checkpoints.map((one) => entryOf(one, () => this.branch(thread, one.id)));
      fill(panel, ...entries, checkpoints.length === most && h("p", "empty", earlier));
    } catch (error) {
      if (turn === this.turn) fill(panel, h("div", "entry", problem(error)));
    }
  }

  private async branch(thread: string, checkpoint: string): Promise<void> {
    try {
      const standing = await ask("standing", { file: this.file, thread, checkpoint });
      askForEdits(checkpoint, standing!, (values, onBegin) =>
        this.run({ kind: "branch", checkpoint, values }, onBegin),
      );
    } catch (error) {
      this.panels.History.prepend(h("div", "entry", problem(error)));
    }
  }

  /** Gives the reason if it was refused before it began, for the form to show. */
  private async run(start: Start, onBegin?: () => void): Promise<string | undefined> {
    if (this.isRunning) return undefined;
    const { file, canvas, steps } = this;
    this.isRunning = this.threads.inert = true;
    this.turn++;
    this.setStatus("running");
    this.dock.show(
      h(
        "div",
        "row",
        h("span", "", "Running…"),
        button("Stop", () => ask("stop", { file })),
      ),
    );
    let hasBegun = false;
    let refusal: string | undefined;
    const take = (event: RunEvent): void => {
      if (event.type === "began") {
        hasBegun = true;
        this.thread = event.thread;
        this.showThreads().catch(() => {});
        onBegin?.();
        this.tabs.select("Steps");
        if (start.kind === "input" || start.kind === "branch") {
          canvas.darken();
          this.usage.show([]);
        }
        for (const light of ["waiting", "failed"] as const) canvas.light(light, []);
        if (start.kind === "input" && this.forms) this.dock.clearMessages(this.forms);
        steps.add(h("h2", "", BEGINNINGS[start.kind]), ...givenIn(start));
      } else if (event.type === "active") canvas.activate(event.nodes.map((path) => path.join("/")));
      else if (event.type === "usage") this.usage.show(event.rows);
      else if (event.type !== "failed") steps.take(event);
      else if (!hasBegun && start.kind !== "continue") refusal = event.text;
      else if (event.refused && start.kind === "answers") {
        refusal = event.text;
        steps.add(h("pre", "stopped", "The answer was refused."));
      } else {
        this.tabs.select("Steps");
        canvas.light("failed", event.node === undefined ? [] : [event.node]);
        steps.add(event.stopped ? h("pre", "stopped", event.text) : problem(event.text));
      }
    };
    await ask("run", { file, thread: this.thread, start }, take).catch((error: Error) =>
      take({ type: "failed", text: error.message }),
    );
    this.isRunning = this.threads.inert = false;
    canvas.activate([]);
    await this.refresh();
    return refusal;
  }
}

function givenIn(start: Start): HTMLElement[] {
  if (start.kind === "continue") return [];
  return start.values.map(([name, text]) =>
    start.kind === "answers" ? shown({ text }) : labelled(name, shown({ text })),
  );
}
