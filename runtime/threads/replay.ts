// When a node starts again, its questions and its calls must each find what belongs to them. One that is asked just as
// before gets its own; one that has changed, as after an edit of the state, gets the next in order. What was used inside a
// finished `run.once` is retired, since a replay skips that code.
import { describeIssues, type Schema } from "../dsl/schema.js";
import type { Attempt } from "../engine/attempt.js";
import type { Answer, Frame } from "../engine/frame.js";
import type { Machine } from "../engine/machine.js";
import { isPromise } from "../engine/routes.js";
import { GraphError, show } from "../errors.js";
import { crc32, utf8 } from "../saving/bytes.js";
import type { Codec } from "../saving/codec.js";
import { layoutOf, migrate } from "./migrate.js";

type Memory = Answer | NonNullable<Frame["call"]>;

export class Replay {
  /** Set when an answer has failed its schema. The question is then open again. */
  refusal: GraphError | undefined;
  private readonly codec: Codec;
  private readonly used = new WeakMap<Attempt, Set<Memory>>();

  constructor(codec: Codec) {
    this.codec = codec;
  }

  private usedBy(attempt: Attempt): Set<Memory> {
    if (!this.used.has(attempt)) this.used.set(attempt, new Set());
    return this.used.get(attempt)!;
  }

  private take<T extends Memory>(attempt: Attempt, all: readonly T[], isSame: (one: T) => boolean): T | undefined {
    const used = this.usedBy(attempt);
    const free = all.filter((one) => !used.has(one));
    const found = free.find((one) => !one.retired && isSame(one)) ?? free.find((one) => !one.retired);
    if (found) used.add(found);
    return found;
  }

  private textOf(value: unknown, where: string): string {
    return JSON.stringify(this.codec.encode(value, where));
  }

  answer(attempt: Attempt, question: unknown, schema: Schema | undefined): { answer: unknown } | undefined {
    const task = attempt.task!;
    const where = `In ${show(attempt.node)}, the question`;
    const text = this.textOf(question, where);
    const found = this.take(attempt, task.answers ?? [], (one) => this.textOf(one.value, where) === text);
    if (!found) return undefined;
    const answer = this.codec.decode(found.answer);
    const result = schema ? schema["~standard"].validate(answer) : { value: answer };
    if (isPromise(result)) throw new TypeError("The schema of an interrupt must be synchronous");
    if (!result.issues) return { answer: result.value };
    const node = attempt.execution.qualify(attempt.node);
    const message = `The answer to ${show(node)} fails its schema: ${describeIssues(result.issues)}`;
    this.refusal ??= new GraphError("invalid-resume", message, { node, cause: result.issues });
    task.answers = task.answers!.filter((one) => one !== found);
    task.asked = found;
    return undefined;
  }

  /** The frame of a `run.call`: the saved one, or else `fresh`, which joins the task. */
  frameFor(attempt: Attempt, machine: Machine, input: unknown, fresh: Frame): Frame {
    const children = (attempt.task!.children ??= []);
    const mark = {
      graph: machine.name,
      input: crc32(utf8(this.textOf(input, `In ${show(attempt.node)}, the input of run.call`))),
      retired: false,
    };
    const calls = children.flatMap(({ call }) => (call?.graph === mark.graph ? call : []));
    const found = this.take(attempt, calls, (call) => call.input === mark.input);
    const saved = found && children.find(({ call }) => call === found);
    if (saved) migrate(machine, saved, true);
    else {
      children.push(Object.assign(fresh, { call: mark, layout: layoutOf(machine) }));
      this.usedBy(attempt).add(mark);
    }
    return saved ?? fresh;
  }

  /** Runs the function of a `run.once`, and retires what it has used if it finishes. */
  async within(attempt: Attempt, fn: () => unknown): Promise<unknown> {
    const before = new Set(this.usedBy(attempt));
    const result = await fn();
    for (const one of this.usedBy(attempt)) if (!before.has(one)) one.retired = true;
    return result;
  }
}
