// When a node starts again, its questions and its calls must each find what belongs to them. One that is made just as
// before gets its own. One that has changed gets the next in order only if that cannot put an answer to another use. What was
// used inside a finished `run.once` is retired, since a replay skips that code.
import { GraphError, show } from "../dsl/errors.js";
import { checkAnswer, describeIssues, type Schema } from "../dsl/schema.js";
import { Pause, type Attempt } from "../engine/attempt.js";
import { seedOf } from "../engine/features/keys.js";
import type { Answer, CallMark, Frame, Question } from "../engine/frame.js";
import type { Machine } from "../engine/machine.js";
import { crc32, utf8 } from "../saving/bytes.js";
import type { Codec } from "../saving/codec.js";
import { decodeFrame } from "./document.js";
import { Encoder } from "./encoder.js";
import { layoutOf, migrate } from "./migrate.js";
import { buildOf, holdsByOrder, standsForAnother, withdraw } from "./provenance.js";

type Replayable = Answer | CallMark;

/**
 * A `run.once` that is under way. Code that runs before its function returns is `inside`, and the rest of that tick is
 * `beside`. After that the two cannot be told apart without async context, which not every platform has.
 */
interface Scope {
  key: string;
  phase: "inside" | "beside" | "either";
  /** What was used meanwhile, and whether it was surely inside. */
  used: Map<Replayable, boolean>;
  /** Set when a question was left open meanwhile. */
  asked?: Scope["phase"];
}

/** The scopes that some code may be in, each with its phase at that moment. */
export type Around = readonly (readonly [Scope, Scope["phase"]])[];

export class Replay {
  /** Set when an answer has failed its schema. The question is then open again. */
  refusal: GraphError | undefined;
  private readonly codec: Codec;
  private readonly used = new WeakMap<Attempt, Set<Replayable>>();
  private readonly scopes = new WeakMap<Attempt, Set<Scope>>();

  constructor(codec: Codec) {
    this.codec = codec;
  }

  private usedBy(attempt: Attempt): Set<Replayable> {
    if (!this.used.has(attempt)) this.used.set(attempt, new Set());
    return this.used.get(attempt)!;
  }

  around(attempt: Attempt): Around {
    return [...(this.scopes.get(attempt) ?? [])].flatMap((scope) =>
      scope.phase === "beside" ? [] : [[scope, scope.phase] as const],
    );
  }

  private use(attempt: Attempt, around: Around, one: Replayable): void {
    this.usedBy(attempt).add(one);
    for (const [scope, phase] of around) scope.used.set(one, phase === "inside");
  }

  private find<T extends Replayable>(
    attempt: Attempt,
    all: readonly T[],
    isSame: (one: T) => boolean,
    mayDiffer: (one: T) => boolean,
  ): T | undefined {
    const used = this.usedBy(attempt);
    const free = all.filter((one) => !used.has(one));
    const same =
      free.find((one) => !one.retired && isSame(one)) ?? free.find((one) => one.retired === "maybe" && isSame(one));
    if (!same) return free.find((one) => !one.retired && mayDiffer(one));
    // It has been found to hold for the state and the build as they are now.
    return Object.assign(same, { edited: undefined, build: buildOf(attempt.execution.machine, attempt.node) });
  }

  private textOf(value: unknown, where: string): string {
    return JSON.stringify(this.codec.encode(value, where));
  }

  answer(attempt: Attempt, question: unknown, schema: Schema | undefined): { answer: unknown } | undefined {
    const task = attempt.task!;
    const where = `In ${show(attempt.node)}, the question`;
    const text = this.textOf(question, where);
    const around = this.around(attempt);
    const isSame = (one: Question): boolean => this.textOf(one.value, where) === text;
    const mayDiffer = (one: Question): boolean => holdsByOrder(attempt.execution.machine, attempt.node, one);
    const found = this.find(attempt, task.answers ?? [], isSame, mayDiffer);
    const leaveOpen = (): undefined => {
      // Whoever holds the id of another question must not answer this one with it.
      if (task.asked && !isSame(task.asked) && !mayDiffer(task.asked)) task.asked = undefined;
      for (const [scope, phase] of around) scope.asked ??= phase;
    };
    // In doubt a question is asked again, since the answer may have been to an earlier one in the same words.
    if (!found || found.retired) return leaveOpen();
    // The answers stay in the order of their use, whatever the order in which they were given.
    const used = this.usedBy(attempt);
    const others = task.answers!.filter((one) => one !== found);
    task.answers = others.toSpliced(others.findLastIndex((one) => used.has(one)) + 1, 0, found);
    this.use(attempt, around, found);
    const result = checkAnswer(schema, this.codec.decode(found.answer));
    if (!result.issues) return { answer: result.value };
    const node = attempt.execution.qualify(attempt.node);
    const message = `The answer to ${show(node)} fails its schema: ${describeIssues(result.issues)}`;
    this.refusal ??= new GraphError("invalid-resume", message, { node, cause: result.issues });
    task.answers = others;
    task.asked = found;
    return leaveOpen();
  }

  /** The frame of a `run.call`: the saved one, or else `fresh`, which joins the task. */
  frameFor(attempt: Attempt, around: Around, machine: Machine, input: unknown, fresh: Frame): Frame {
    const children = (attempt.task!.children ??= []);
    const mark: CallMark = {
      graph: machine.name,
      input: crc32(utf8(this.textOf(input, `In ${show(attempt.node)}, the input of run.call`))),
      retired: false,
      build: buildOf(attempt.execution.machine, attempt.node),
    };
    const calls = children.flatMap(({ call }) => (call?.graph === mark.graph ? call : []));
    const mayDiffer = (call: CallMark): boolean => !!fresh.inline || standsForAnother(attempt, call);
    const found = this.find(attempt, calls, (call) => call.input === mark.input, mayDiffer);
    const saved = found && children.find(({ call }) => call === found);
    this.use(attempt, around, found ?? mark);
    if (!saved) {
      this.displace(attempt, children, mark.graph);
      fresh.seed ??= seedOfCall(attempt, around, mark);
      children.push(Object.assign(fresh, { call: mark, layout: layoutOf(machine) }));
      return fresh;
    }
    found.displaced = undefined;
    // A copy is fitted, so that a frame that does not fit is saved as it was.
    const copy = decodeFrame(new Encoder(this.codec).frame(saved), this.codec);
    migrate(machine, copy, true);
    return Object.assign(saved, copy, { call: found });
  }

  /** Sets aside the calls of a graph that a new one may have taken the place of. One that is made again comes back. */
  private displace(attempt: Attempt, children: readonly Frame[], graph: string): void {
    for (const child of children) {
      const { call } = child;
      if (call?.graph !== graph || !call.hasAsked || call.retired || this.usedBy(attempt).has(call)) continue;
      call.displaced = true;
      withdraw(child);
    }
  }

  /**
   * A part may use the `run` of its node, and a replay skips a part that has finished. What was used meanwhile may have been
   * that part's, and must not go to another. The function retires it, and says whether there was any.
   */
  splitting(attempt: Attempt): () => boolean {
    const used = this.usedBy(attempt);
    const earlier = used.size;
    return () => {
      const since = [...used].slice(earlier);
      for (const one of since) one.retired ||= "maybe";
      return since.length > 0;
    };
  }

  /** Runs the function of a `run.once`, and retires what it has used if it finishes. One that swallows a pause has not. */
  async within(attempt: Attempt, key: string, fn: () => unknown): Promise<unknown> {
    const scope: Scope = { key, phase: "inside", used: new Map() };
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

/** A retry makes its calls anew, and each must come to the seed that it had. Equal calls are told apart by their number. */
function seedOfCall(attempt: Attempt, around: Around, { graph, input }: CallMark): string {
  const keys = around.flatMap(([{ key }, phase]) => (phase === "inside" ? key : []));
  const stem = seedOf(attempt) + JSON.stringify([graph, input, ...keys]);
  return stem + attempt.task!.children!.filter(({ seed }) => seed?.startsWith(stem)).length;
}
