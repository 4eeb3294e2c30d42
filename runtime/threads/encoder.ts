// Turns a frame into its document, at the cost of what has changed since the last.
import { commandOf, isOverwrite, type Send } from "../dsl/commands.js";
import type { Json } from "../dsl/saved.js";
import { newTask, type Frame, type Question, type Task } from "../engine/frame.js";
import type { Values } from "../engine/machine.js";
import { pathStep, type Codec } from "../saving/codec.js";
import { DoubleBuffer } from "../saving/double-buffer.js";
import type { Pairs, SavedFrame, SavedQuestion, SavedTask, SavedUpdate } from "./document.js";
import { saveFailure } from "./failures.js";
import { FieldEncoder } from "./field-encoder.js";

/** A shorter list is quicker to look through than to keep track of. */
const SHORTEST_TRACKED = 8;

/** The tasks of one step, and those of them that may have changed, with their places. */
interface TrackedStep {
  saved: DoubleBuffer<SavedTask[]>;
  dirty: Map<Task, number>;
}

/** The results of a task's `run.once`s, and those that `saved` lacks, by place. */
interface Results {
  known: Map<string, { value: unknown; json: Json; at: number }>;
  saved: DoubleBuffer<Pairs<Json>> | undefined;
  added: Map<number, Json>;
}

/** JSON has no `undefined`. */
function present<T extends object>(object: T): { [K in keyof T]: Exclude<T[K], undefined> } {
  return Object.fromEntries(Object.entries(object).filter(([, value]) => value !== undefined)) as never;
}

/** Encodes frames, and does again only what it is told has changed. */
export class Encoder {
  private readonly codec: Codec;
  private readonly tasks = new WeakMap<Task, SavedTask>();
  private readonly steps = new WeakMap<Task[], TrackedStep>();
  private readonly places = new WeakMap<Task, [TrackedStep, number]>();
  private readonly waiting = new WeakMap<Task[], SavedTask[]>();
  private readonly results = new WeakMap<Task, Results>();
  private readonly payloads = new WeakMap<object, Json>();
  private readonly returned = new WeakMap<Frame, SavedUpdate[]>();
  readonly fields: FieldEncoder;
  private isNext = false;
  private hasThrown = false;

  constructor(codec: Codec) {
    this.codec = codec;
    this.fields = new FieldEncoder(codec);
  }

  taskChanged(task: Task): void {
    this.tasks.delete(task);
    const [step, at] = this.places.get(task) ?? [];
    step?.dirty.set(task, at!);
  }

  /**
   * Like `frame`, but it looks only at the tasks that it has been told of, and uses up the document before the last. So each
   * document that it gives must be written before the next is asked for.
   */
  next(frame: Frame): SavedFrame {
    this.isNext = !this.hasThrown;
    try {
      return this.frame(frame);
    } catch (error) {
      this.hasThrown = true;
      throw error;
    } finally {
      this.isNext = false;
    }
  }

  frame(frame: Frame): SavedFrame {
    const { layout, step, counts, exits, triggers, tasks, updates, held, inline, call, seed, usage, runs } = frame;
    return {
      layout: layout!,
      state: this.state(frame),
      step,
      counts: [...counts].map(([node, { visits, used }]) => [node, [visits, used]]),
      // All that an exit has left to do is to be routed.
      exits: exits.map((task) =>
        this.encodeTask({
          ...newTask(task.node),
          visit: task.visit,
          status: "done",
          goto: task.goto,
          failure: task.failure,
        }),
      ),
      triggers: this.triggers(triggers),
      tasks: this.step(tasks),
      ...(updates && { updates: this.toReturn(frame, updates) }),
      ...(inline && { inline }),
      ...(held && { held }),
      ...(call && { call: present(call) }),
      ...(seed && { seed }),
      ...(usage && { usage }),
      ...(runs && { runs }),
      ...(frame.rules && { rules: frame.rules }),
    };
  }

  state(frame: Frame): Pairs<Json> {
    return Object.keys(frame.state).map((field) => [field, this.fields.field(frame, field, this.isNext)]);
  }

  private triggers(triggers: Task[]): SavedTask[] {
    const saved = (this.isNext && this.waiting.get(triggers)) || triggers.map((task) => this.encodeTask(task));
    this.waiting.set(triggers, saved);
    return saved;
  }

  private step(tasks: Task[]): SavedTask[] {
    if (tasks.length < SHORTEST_TRACKED) return tasks.map((task) => this.task(task));
    const known = this.isNext ? this.steps.get(tasks) : undefined;
    // A subgraph moves with no word to the task around it.
    const mayChange = ({ status, sent, children }: Task): boolean =>
      status !== "done" && (!sent || children !== undefined);
    if (!known) {
      const step: TrackedStep = { saved: new DoubleBuffer(tasks.map((task) => this.task(task))), dirty: new Map() };
      for (const [at, task] of tasks.entries()) {
        this.places.set(task, [step, at]);
        if (mayChange(task)) step.dirty.set(task, at);
      }
      this.steps.set(tasks, step);
      return step.saved.current;
    }
    const changes = new Map<number, Json>();
    for (const [task, at] of known.dirty) {
      const saved = this.task(task);
      if (saved !== known.saved.current[at]) changes.set(at, saved);
      if (!mayChange(task)) known.dirty.delete(task);
    }
    return known.saved.with(changes);
  }

  task(task: Task): SavedTask {
    // A task with graphs inside it changes with each of their steps.
    const known = task.children && task.status !== "done" ? undefined : this.tasks.get(task);
    if (known && (known.status ?? "pending") === task.status && (task.status === "done" || !known.children))
      return known;
    const saved = this.encodeTask(task);
    this.tasks.set(task, saved);
    return saved;
  }

  private encodeTask(task: Task): SavedTask {
    const { node, visit, status, sent, cause, failure, spent, goto, question, asked, answers, kept, children } = task;
    const name = JSON.stringify(node);
    const encode = (value: unknown, what: string): Json => this.codec.encode(value, `In ${name}, ${what}`);
    const saveQuestion = ({ id, value, build, edited }: Question): SavedQuestion =>
      present({ id, value: encode(value, "the question"), build, edited });
    const saved: SavedTask = { node, visit };
    if (status !== "pending") saved.status = status;
    if (failure) saved.failure = saveFailure(failure, this.codec);
    // A payload is encoded before its node starts, and not again. The node may change it, and a replay must get it as it was.
    if (sent && !this.payloads.has(sent)) this.payloads.set(sent, encode(sent.payload, "the payload"));
    if (sent) saved.payload = this.payloads.get(sent)!;
    if (cause) saved.cause = saveFailure(cause, this.codec);
    if (status === "done") {
      const updates = task.updates ?? (task.update && [task.update]);
      if (updates) saved.updates = updates.map((update) => this.update(update, `In ${name}, the update`));
      if (goto) {
        const target = (item: unknown): NonNullable<SavedTask["goto"]>["to"][number] =>
          commandOf(item) === "send"
            ? { send: (item as Send).node, payload: encode((item as Send).payload, "the payload") }
            : { target: encode(item, "the target") };
        saved.goto = { list: Array.isArray(goto.to), to: [goto.to].flat().map(target) };
      }
    }
    if (spent) saved.spent = spent;
    if (task.rules) saved.rules = task.rules;
    if (question) saved.question = saveQuestion(question);
    if (asked) saved.asked = saveQuestion(asked);
    if (answers)
      saved.answers = answers.map((one) => ({ ...saveQuestion(one), answer: one.answer, retired: one.retired }));
    if (kept) saved.kept = this.kept(task);
    // A finished node runs again if its update is refused, and its calls must not.
    const needed = children?.filter(({ call }) => call || status !== "done");
    if (needed?.length) saved.children = needed.map((child) => this.frame(child));
    return saved;
  }

  /** Encodes the result of a `run.once` now. The node may go on to change it, and a replay must get it as it was. */
  result(task: Task, key: string): void {
    const { known, added } = this.resultsOf(task);
    const [value, earlier] = [task.kept!.get(key), known.get(key)];
    if (earlier && Object.is(earlier.value, value)) return;
    const json = this.codec.encode(
      value,
      `In ${JSON.stringify(task.node)}, the result of once(${JSON.stringify(key)})`,
    );
    const at = earlier?.at ?? known.size;
    known.set(key, { value, json, at });
    added.set(at, [key, json]);
  }

  /** Puts back what a replay of a task would be given. */
  restore(task: Task): void {
    const { sent, kept, children = [] } = task;
    if (sent && this.payloads.has(sent)) sent.payload = this.codec.decode(this.payloads.get(sent)!);
    for (const [key, result] of this.results.get(task)?.known ?? [])
      if (kept?.has(key)) kept.set(key, (result.value = this.codec.decode(result.json)));
    for (const inner of children.flatMap(({ tasks }) => tasks)) this.restore(inner);
  }

  private resultsOf(task: Task): Results {
    if (!this.results.has(task)) this.results.set(task, { known: new Map(), saved: undefined, added: new Map() });
    return this.results.get(task)!;
  }

  private kept(task: Task): Pairs<Json> {
    const results = this.resultsOf(task);
    if (this.isNext && results.saved) results.saved.with(results.added);
    else {
      for (const key of task.kept!.keys()) this.result(task, key);
      results.saved = new DoubleBuffer([...results.known].map(([key, { json }]): [string, Json] => [key, json]));
    }
    results.added = new Map();
    return results.saved.current;
  }

  private update(update: Values, where: string): SavedUpdate {
    return Object.entries(update).map(([field, write]) => {
      const json = this.codec.encode(isOverwrite(write) ? write.value : write, where + pathStep(field));
      return isOverwrite(write) ? [field, json, true] : [field, json];
    });
  }

  /** The updates that a subgraph will hand back. The list only grows. */
  private toReturn(frame: Frame, updates: readonly Values[]): SavedUpdate[] {
    const known = this.returned.get(frame) ?? [];
    const all = known.concat(updates.slice(known.length).map((update) => this.update(update, "The update")));
    this.returned.set(frame, all);
    return all;
  }
}
