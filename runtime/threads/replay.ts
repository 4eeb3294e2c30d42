// When a node starts again, its questions and its calls must each find what belongs to them. One that is asked just as
// before gets its own; one that has changed, as after an edit of the state, gets the next in order. What was used inside a
// finished `run.once` is retired, since a replay skips that code.
import { describeIssues, type Schema } from "../dsl/schema.js";
import { Pause, type Attempt } from "../engine/attempt.js";
import type { Answer, Frame } from "../engine/frame.js";
import type { Machine } from "../engine/machine.js";
import { isPromise } from "../engine/routes.js";
import { GraphError, show } from "../errors.js";
import { crc32, utf8 } from "../saving/bytes.js";
import type { Codec } from "../saving/codec.js";
import { decodeFrame, Encoder } from "./document.js";
import { layoutOf, migrate } from "./migrate.js";

type Memory = Answer | NonNullable<Frame["call"]>;

/**
 * A `run.once` that is under way. Code that runs before its function returns is `inside`, and the rest of that tick is
 * `beside`. After that the two cannot be told apart without async context, which not every platform has.
 */
interface Scope {
  phase: "inside" | "beside" | "either";
  /** What was used meanwhile, and whether it was surely inside. */
  used: Map<Memory, boolean>;
  /** Set when a question was left open meanwhile. */
  asked?: Scope["phase"];
}

/** The scopes that some code may be in, each with its phase at that moment. */
export type Around = readonly (readonly [Scope, Scope["phase"]])[];

export class Replay {
  /** Set when an answer has failed its schema. The question is then open again. */
  refusal: GraphError | undefined;
  private readonly codec: Codec;
  private readonly used = new WeakMap<Attempt, Set<Memory>>();
  private readonly scopes = new WeakMap<Attempt, Set<Scope>>();

  constructor(codec: Codec) {
    this.codec = codec;
  }

  private usedBy(attempt: Attempt): Set<Memory> {
    if (!this.used.has(attempt)) this.used.set(attempt, new Set());
    return this.used.get(attempt)!;
  }

  around(attempt: Attempt): Around {
    return [...(this.scopes.get(attempt) ?? [])].flatMap((scope) =>
      scope.phase === "beside" ? [] : [[scope, scope.phase] as const],
    );
  }

  private use(attempt: Attempt, around: Around, one: Memory): void {
    this.usedBy(attempt).add(one);
    for (const [scope, phase] of around) scope.used.set(one, phase === "inside");
  }

  private find<T extends Memory>(attempt: Attempt, all: readonly T[], isSame: (one: T) => boolean): T | undefined {
    const used = this.usedBy(attempt);
    const free = all.filter((one) => !used.has(one));
    return (
      free.find((one) => !one.retired && isSame(one)) ??
      free.find((one) => one.retired === "maybe" && isSame(one)) ??
      free.find((one) => !one.retired)
    );
  }

  private textOf(value: unknown, where: string): string {
    return JSON.stringify(this.codec.encode(value, where));
  }

  answer(attempt: Attempt, question: unknown, schema: Schema | undefined): { answer: unknown } | undefined {
    const task = attempt.task!;
    const where = `In ${show(attempt.node)}, the question`;
    const text = this.textOf(question, where);
    const around = this.around(attempt);
    const found = this.find(attempt, task.answers ?? [], (one) => this.textOf(one.value, where) === text);
    const leaveOpen = (): undefined => {
      for (const [scope, phase] of around) scope.asked ??= phase;
    };
    // In doubt a question is asked again, since the answer may have been to an earlier one in the same words.
    if (!found || found.retired) return leaveOpen();
    this.use(attempt, around, found);
    const answer = this.codec.decode(found.answer);
    const result = schema ? schema["~standard"].validate(answer) : { value: answer };
    if (isPromise(result)) throw new TypeError("The schema of an interrupt must be synchronous");
    if (!result.issues) return { answer: result.value };
    const node = attempt.execution.qualify(attempt.node);
    const message = `The answer to ${show(node)} fails its schema: ${describeIssues(result.issues)}`;
    this.refusal ??= new GraphError("invalid-resume", message, { node, cause: result.issues });
    task.answers = task.answers!.filter((one) => one !== found);
    task.asked = found;
    return leaveOpen();
  }

  /** The frame of a `run.call`: the saved one, or else `fresh`, which joins the task. */
  frameFor(attempt: Attempt, around: Around, machine: Machine, input: unknown, fresh: Frame): Frame {
    const children = (attempt.task!.children ??= []);
    const mark = {
      graph: machine.name,
      input: crc32(utf8(this.textOf(input, `In ${show(attempt.node)}, the input of run.call`))),
      retired: false,
    };
    const calls = children.flatMap(({ call }) => (call?.graph === mark.graph ? call : []));
    const found = this.find(attempt, calls, (call) => call.input === mark.input);
    const saved = found && children.find(({ call }) => call === found);
    this.use(attempt, around, found ?? mark);
    if (!saved) {
      children.push(Object.assign(fresh, { call: mark, layout: layoutOf(machine) }));
      return fresh;
    }
    // A copy is fitted, so that a frame that does not fit is saved as it was.
    const copy = decodeFrame(new Encoder(this.codec).frame(saved), this.codec);
    migrate(machine, copy, true);
    return Object.assign(saved, copy, { call: found });
  }

  /** Runs the function of a `run.once`, and retires what it has used if it finishes. One that swallows a pause has not. */
  async within(attempt: Attempt, fn: () => unknown): Promise<unknown> {
    const scope: Scope = { phase: "inside", used: new Map() };
    const scopes = this.scopes.get(attempt) ?? new Set();
    this.scopes.set(attempt, scopes.add(scope));
    // This is queued first, so it comes before anything that `fn` goes on with.
    queueMicrotask(() => (scope.phase = "either"));
    try {
      const running = fn();
      scope.phase = "beside";
      const result = await running;
      const isWaiting = ({ call, tasks }: Frame): boolean => tasks.length > 0 && scope.used.get(call!) === true;
      const { status, children = [] } = attempt.task!;
      // A question from beside it would have ended the attempt by now.
      const hasAsked = scope.asked === "inside" || (scope.asked === "either" && !attempt.over && !attempt.ending);
      if (status === "paused" && (hasAsked || children.some(isWaiting))) throw new Pause();
      for (const [one, isInside] of scope.used) if (one.retired !== true) one.retired = isInside || "maybe";
      return result;
    } finally {
      scopes.delete(scope);
    }
  }
}
