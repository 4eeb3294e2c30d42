// A generated graph whose calls go through the queue.
import { isResume, resumeEach, type Resume } from "../../dsl/commands.js";
import { GraphError, invalidInput, show } from "../../dsl/errors.js";
import { aborted } from "../../engine/abort.js";
import { checkInput, pick } from "../../engine/input.js";
import type { Values } from "../../engine/machine.js";
import type { RunEvent } from "../../runs/events.js";
import type { RunInfo } from "../../runs/info.js";
import { refuseOthers } from "../../saving/storage.js";
import { answersTo, pausedThread } from "../../threads/answers.js";
import type { Checkpointer } from "../../threads/checkpointer.js";
import type { Given, Graph, GraphTypes, Options } from "../../threads/graph.js";
import { checkOptions } from "../process/options.js";
import { partsOf, type HostedGraph } from "./graphs.js";
import { RUN_OPTIONS, type RunOptions, type User } from "./request.js";
import { IF_BUSY, type IfBusy, type Runs } from "./runs.js";

export interface StartOptions<T extends GraphTypes = GraphTypes, Caller extends User = User> extends Pick<
  Options<T>,
  keyof RunOptions | "thread" | "metadata"
> {
  /** `refuse` by default, which fails with `thread-busy`. */
  ifBusy?: IfBusy | undefined;
  /** It is saved with the run, and given to the function that makes the context. */
  user?: Caller | undefined;
}

/** `run` is the id of one of the thread's runs, and its latest by default. */
interface Which {
  thread?: string | undefined;
  run?: string | undefined;
  /** Stops the waiting, and not the run. */
  signal?: AbortSignal | undefined;
}

export interface QueuedGraph<T extends GraphTypes = GraphTypes, Caller extends User = User> {
  /** Queues a call on a thread, and does not wait for it. The run is durable when this resolves. */
  start(input: Given<T>, options?: StartOptions<T, Caller>): Promise<RunInfo>;
  /** What the run gives or throws, once it has ended. */
  attach(options?: Which): Promise<T["result"]>;
  /** The run's events from its first, whichever process has it. */
  follow(options?: Which): AsyncGenerator<RunEvent, void>;
  /** Cancels that run, or with no `run`, all of the thread's that have not ended. Gives whether there was one. */
  cancel(options?: Omit<Which, "signal">): Promise<boolean>;
  /** The thread's runs, the latest first. `before` is the `number` of one. */
  listRuns(options?: { thread?: string | undefined; limit?: number; before?: number }): Promise<RunInfo[]>;
}

export function queuedGraph(runs: Runs, checkpointer: Checkpointer, given: Graph): QueuedGraph {
  const [load, , preset] = partsOf(given);
  const graph = runs.graphOf(load().name);
  const { followers } = runs;
  const threadOf = ({ thread = preset.thread }: Which): string => {
    if (thread === undefined) throw invalidInput("This needs the option thread");
    return thread;
  };
  const runOf = async (options: Which): Promise<RunInfo> => {
    const thread = threadOf(options);
    const run = await (options.run === undefined
      ? followers.list(thread, { limit: 1 }).then(([last]) => last)
      : followers.read(options.run));
    if (run?.thread === thread && run.graph === graph.machine.name) return run;
    throw new GraphError("invalid-resume", `The thread ${show(thread)} has no such run of ${show(graph.machine.name)}`);
  };
  // What `with` has set on this copy of the graph cannot be left behind in silence.
  const stranded = Object.keys(preset).find(
    (name) =>
      !isStartOption(name) && name !== "checkpointer" && (preset as Values)[name] !== (graph.preset as Values)[name],
  );
  if (stranded)
    throw invalidInput(`The option ${stranded} is not saved with a run; set it on the graph that the runner is given`);

  return {
    async start(input, options = {}) {
      refuseOthers(options, START_OPTIONS);
      const set = Object.entries(options).filter(([, value]) => value !== undefined);
      return start(runs, graph, input, { ...preset, ...Object.fromEntries(set), thread: threadOf(options) });
    },
    async attach(options = {}) {
      const { signal = new AbortController().signal } = options;
      const run = await followers.ended((await runOf(options)).id, signal);
      if (!run) throw aborted(signal.reason);
      if (run.error) throw run.error;
      const state = await graph.graph.getState({ checkpointer, thread: run.thread, checkpoint: run.checkpoint });
      const output = pick(state!.values as Values, graph.machine.output);
      return run.status === "paused" ? { ...output, __interrupt__: state!.interrupts } : output;
    },
    async *follow(options = {}) {
      yield* followers.events(await runOf(options), options.signal ?? new AbortController().signal);
    },
    async cancel(options = {}) {
      if (options.run === undefined) return (await runs.cancelAll(threadOf(options))).length > 0;
      const run = await runOf(options);
      if (!run.isOver) await runs.cancel(run);
      return !run.isOver;
    },
    async listRuns(options = {}) {
      const { limit = 20, before = Infinity } = options;
      if (!Number.isInteger(limit) || limit < 1) throw invalidInput("limit must be a whole number from 1");
      return followers.list(threadOf(options), { limit, to: before - 1 });
    },
  };
}

const START_OPTIONS = [...RUN_OPTIONS, "thread", "metadata", "ifBusy", "user"];

function isStartOption(name: string): boolean {
  return START_OPTIONS.includes(name);
}

/** What can be refused is refused before the run is queued. */
async function start(
  runs: Runs,
  graph: HostedGraph,
  given: unknown,
  all: StartOptions & { thread: string },
): Promise<RunInfo> {
  const { thread: id, metadata, ifBusy = "refuse", user } = all;
  const options: RunOptions = pick(all as object as Values, RUN_OPTIONS);
  const { machine } = graph;
  checkOptions(machine, options);
  if (!IF_BUSY.includes(ifBusy))
    throw invalidInput(`ifBusy must be one of ${IF_BUSY.join(", ")}, and is ${show(ifBusy)}`);
  runs.checkRoom();
  let thread = await runs.parts.finder.get(id);
  let input = given as Values | Resume | null;
  if (input === null || isResume(input)) {
    if (!thread) throw new GraphError("invalid-resume", `There is no thread ${show(id)} to go on with`);
    if (input) {
      const open = (await runs.questionsAt(id, options.checkpoint)).map((question) => question.id);
      input = resumeEach(Object.fromEntries(answersTo(input, open, id)));
    }
  } else {
    await checkInput(machine, input);
    if (thread?.status === "paused" && thread.unfinished === 0 && !options.discard && options.checkpoint === undefined)
      throw pausedThread(id);
  }
  const isNew = !thread && (await runs.createThread(id, { graph: machine.name, owner: user?.id, metadata }));
  thread ??= await runs.parts.finder.get(id);
  if (metadata !== undefined && !isNew) await runs.setMetadata(id, metadata);
  const owner = thread?.owner;
  return runs.add(graph, { id, ...thread }, { input, options, addsIfPaused: false, user, owner }, { ifBusy });
}
