// One spec on the page, and the thread that is open. It lives on while another spec is shown.
import type { Control, RunEvent, Standing, Start } from "./protocol.js";
import { ask } from "./api.js";
import { Canvas } from "./canvas.js";
import { Dock } from "./dock.js";
import { badge, button, fill, h, problem } from "./dom.js";
import { askForEdits, entryOf } from "./history.js";
import { Steps } from "./steps.js";
import { tabsOf } from "./tabs.js";
import { fillThreads } from "./threads.js";
import { UsageTable } from "./usage.js";
import { labelled, shown } from "./values.js";

const PAGE = 100;

export class Session {
  readonly main: HTMLElement[];
  readonly side: HTMLElement[];
  readonly file: string;
  thread: string | undefined;
  private readonly onOpen: () => void;
  private readonly canvas: Canvas;
  private readonly steps = new Steps();
  private readonly usage = new UsageTable();
  private readonly dock = new Dock((start) => this.run(start));
  private readonly panels = { Steps: this.steps.element, State: h("div", ""), History: h("div", "") };
  private readonly tabs = tabsOf(this.panels, () => void this.showHistory());
  private readonly status = h("span", { role: "status" });
  private readonly threads = h("ul", "picks");
  /** Absent while the spec has an error. */
  private form: Control[] | undefined;
  /** The checkpoint that the dock's controls are for. */
  private seen: string | undefined;
  /** Set while the events of runs are being read. */
  private watching: AbortController | undefined;
  private isRunning = false;
  private onRunning: (() => void) | undefined;
  /** Steps lacks runs of the thread. */
  private isBehind = true;
  /** Each counts what has made earlier replies out of date. */
  private turn = 0;
  private saves = 0;
  private listings = 0;

  constructor(file: string, thread: string | undefined, onOpen: () => void) {
    this.file = file;
    this.thread = thread;
    this.onOpen = onOpen;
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
    this.dock.refuse(undefined);
    try {
      const view = await ask("view", { file });
      if (save === this.saves) this.canvas.show(view);
      const form = view.canRun ? await ask("form", { file }) : undefined;
      if (save !== this.saves) return;
      this.form = form;
      await Promise.all([this.listThreads(), this.refresh()]);
    } catch (error) {
      if (save === this.saves && !this.isRunning) this.showProblem(error, () => this.load());
    }
  }

  async listThreads(): Promise<void> {
    const listing = ++this.listings;
    const threads = await ask("threads", { file: this.file }).catch((error: Error) => error);
    if (listing !== this.listings) return;
    if (threads instanceof Error) fill(this.threads, h("li", "", problem(threads)));
    else fillThreads(this.threads, threads, this.thread, (thread) => this.open(thread));
  }

  private open(thread: string | undefined): void {
    this.watching?.abort();
    this.watching = this.seen = undefined;
    this.isRunning = false;
    this.isBehind = true;
    this.thread = thread;
    this.onOpen();
    this.steps.clear();
    this.canvas.darken();
    this.showState(null);
    this.tabs.select("Steps");
    for (const panel of [this.panels.State, this.panels.History]) fill(panel, h("p", "empty", "Loading…"));
    this.dock.refuse(undefined);
    this.dock.show(h("p", "faint", "Loading…"));
    void Promise.all([this.listThreads(), this.refresh()]);
  }

  /** Shows where the thread stands, once any run of it has ended. */
  private async refresh(): Promise<void> {
    const { file, thread } = this;
    if (this.watching) return;
    const turn = ++this.turn;
    try {
      if (thread !== undefined && this.isBehind) await this.catchUp(thread);
      const { form } = this;
      if (turn !== this.turn) return;
      const standing = form && thread !== undefined ? await ask("standing", { file, thread }) : null;
      if (turn !== this.turn) return;
      // Another tab has used the thread.
      const hasMoved = !!standing && this.seen !== undefined && this.seen !== standing.checkpoint;
      if ((this.isBehind = hasMoved || standing?.status === "running")) return await this.refresh();
      this.seen = standing?.checkpoint;
      this.showState(standing);
      if (form) this.dock.offer(form, standing);
      else this.showUnsound();
      // A thread of an earlier release has checkpoints, and no record of its runs.
      if (standing && this.steps.isEmpty && this.tabs.current === "Steps") this.tabs.select("History");
      this.steps.follow();
      await Promise.all([this.showHistory(), thread !== undefined && this.listThreads()]);
    } catch (error) {
      if (turn !== this.turn) return;
      this.showState(null);
      if (this.form) this.showProblem(error, () => this.refresh());
      else this.showUnsound();
    }
  }

  private async catchUp(thread: string): Promise<void> {
    this.steps.clear();
    this.seen = undefined;
    await this.watch((signal) => ask("follow", { file: this.file, thread }, (event) => this.take(event), signal));
  }

  private async watch(read: (signal: AbortSignal) => Promise<unknown>): Promise<void> {
    const { signal } = (this.watching = new AbortController());
    try {
      await read(signal);
    } finally {
      if (!signal.aborted) {
        this.watching = undefined;
        this.isRunning = false;
        this.canvas.activate([]);
      }
    }
  }

  private showProblem(error: unknown, retry: () => unknown): void {
    this.dock.refuse(undefined);
    this.dock.show(problem(error), h("div", "", button("Try again", retry)));
  }

  private showUnsound(): void {
    this.dock.show(h("p", "faint", "This spec has an error, so it does not run. Mend it and save."));
  }

  private showRunning(): void {
    this.isRunning = true;
    this.onRunning?.();
    fill(this.status, badge("running"));
    this.dock.showRunning(() => ask("stop", { file: this.file, thread: this.thread }));
  }

  private showState(standing: Standing | null): void {
    fill(this.status, standing ? badge(standing.status) : undefined);
    this.canvas.light("waiting", standing?.questions.map(({ node }) => node) ?? []);
    this.canvas.light("failed", standing?.failedNode === undefined ? [] : [standing.failedNode]);
    this.usage.show(standing?.usage ?? []);
    const fields = standing?.fields.map((field) => h("div", "entry", labelled(field.control.name, shown(field.shown))));
    fill(this.panels.State, ...(fields ?? [h("p", "empty", "The state of a thread is shown here.")]));
  }

  private async showHistory(most = PAGE): Promise<void> {
    const { file, thread, turn } = this;
    const panel = this.panels.History;
    if (this.tabs.current !== "History") return;
    if (thread === undefined || !this.form || this.isRunning)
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
      this.dock.refuse(undefined);
      askForEdits(checkpoint, standing!, (values, onBegin) =>
        this.run({ kind: "branch", checkpoint, values }, onBegin),
      );
    } catch (error) {
      this.dock.refuse((error as Error).message);
    }
  }

  private take(event: RunEvent): void {
    const { canvas, steps } = this;
    if (event.type === "running") this.showRunning();
    else if (event.type === "began") {
      if (event.kind === "input" || event.kind === "branch") {
        canvas.darken();
        this.usage.show([]);
      }
      for (const light of ["waiting", "failed"] as const) canvas.light(light, []);
      steps.begin(event);
    } else if (event.type === "active") canvas.activate(event.nodes.map((path) => path.join("/")));
    else if (event.type === "usage") this.usage.show(event.rows);
    else if (event.type === "ended") steps.end(event);
    else steps.take(event);
  }

  /** Gives the reason if it was refused, or if it could not be followed. */
  private async run(start: Start, onBegin?: () => void): Promise<string | undefined> {
    if (this.watching) return "The thread has moved on, so this was not used.";
    const { file, thread, seen } = this;
    const turn = ++this.turn;
    let refusal: string | undefined;
    this.dock.refuse(undefined);
    this.showRunning();
    const take = (event: RunEvent): void => {
      if (event.type === "began") {
        this.thread = event.thread;
        this.seen = undefined;
        this.isBehind = false;
        this.onOpen();
        void this.listThreads();
        onBegin?.();
        this.tabs.select("Steps");
        if (start.kind === "input") this.dock.clearMessages(this.form ?? []);
      }
      if (event.type === "ended" && event.problem?.kind === "refused") refusal = event.problem.text;
      else if (event.type === "ended" && event.problem) this.tabs.select("Steps");
      this.take(event);
    };
    await this.watch((signal) => ask("run", { file, thread, start, seen }, take, signal)).catch(
      (error: Error) => (refusal = error.message),
    );
    if (turn !== this.turn) return undefined;
    // Its process may have to start again first.
    this.dock.show(h("p", "faint", "Loading…"));
    const { thread: ran } = this;
    // The reason comes with the controls that can mend it, or with Stop if another tab's run is under way.
    await new Promise<void>((resolve) => ((this.onRunning = resolve), void this.refresh().then(resolve)));
    return ran === this.thread ? refusal : undefined;
  }
}
