// Calls into another process, which can be ended whatever it is doing.
import { fork, type ChildProcess } from "node:child_process";
import { messageOf } from "../../../runtime/dsl/errors.js";
import type { Line } from "./page/protocol.js";
import { endDescendants, endGroup, endTree, HAS_GROUPS } from "./processes.js";

/** `left` is aborted when the caller wants no more events. */
type Methods = Record<string, (given: never, emit: (event: unknown) => void, left: AbortSignal) => unknown>;
type Message = { call: number; name: string; given: never } | { call: number; name?: undefined };
type Listener = (line: Line) => void;

export class Child<Served extends Methods> {
  /** Why it takes no more calls. */
  ended: string | undefined;
  private readonly process: ChildProcess;
  private readonly calls = new Map<number, Listener>();
  private count = 0;

  constructor(module: URL, what: string) {
    this.process = fork(module, { stdio: ["ignore", "inherit", "inherit", "ipc"], execArgv: [], detached: HAS_GROUPS });
    this.process.on("message", (message: ({ call?: number; fatal?: string } & Line) | null) => {
      if (message?.fatal) this.end(`${what} threw outside any step: ${message.fatal}`);
      else this.calls.get(message?.call ?? 0)?.(message!);
    });
    this.process.on("error", (error) => this.end(`${what} cannot be reached: ${error.message}`));
    this.process.on("close", (code, signal) => this.end(`${what} ended its process with ${signal ?? `code ${code}`}.`));
  }

  get isIdle(): boolean {
    return this.calls.size === 0;
  }

  call<Name extends keyof Served & string>(
    name: Name,
    given: Parameters<Served[Name]>[0],
    emit?: Parameters<Served[Name]>[1],
    left?: AbortSignal,
  ): Promise<Awaited<ReturnType<Served[Name]>>> {
    return new Promise((resolve, reject) => {
      if (this.ended) throw new Error(this.ended);
      const call = ++this.count;
      this.calls.set(call, (line) => {
        if ("event" in line) return emit?.(line.event as never);
        this.calls.delete(call);
        if ("error" in line) reject(new Error(line.error));
        else resolve(line.result as never);
      });
      this.process.send({ call, name, given });
      const leave = (): unknown => this.calls.has(call) && this.process.send({ call });
      if (left?.aborted) leave();
      left?.addEventListener("abort", leave);
    });
  }

  end(reason: string): void {
    if (this.ended) return;
    this.ended = reason || "It failed with no message.";
    const { pid, exitCode, signalCode } = this.process;
    if (pid !== undefined) (exitCode === null && signalCode === null ? endTree : endGroup)(pid);
    for (const listener of this.calls.values()) listener({ error: this.ended });
  }
}

/** The other end, for the module that a `Child` runs. `onOrphaned` has the last word if the parent is killed. */
export function serve(methods: Methods, onOrphaned?: () => Promise<void>): void {
  const send = (message: object): void => void process.send!(message, undefined, undefined, () => {});
  const calls = new Map<number, AbortController>();
  process.on("message", (message: Message) => {
    const { call } = message;
    if (message.name === undefined) return calls.get(call)?.abort();
    const { signal } = calls.set(call, new AbortController()).get(call)!;
    const emit = (event: unknown): void => send({ call, event });
    void new Promise((resolve) => resolve(methods[message.name]!(message.given, emit, signal)))
      .then(
        (result) => send({ call, result: result ?? null }),
        (error: unknown) => send({ call, error: messageOf(error) }),
      )
      .finally(() => calls.delete(call));
  });
  process.on("uncaughtException", (error) => {
    console.error(error);
    send({ fatal: messageOf(error) || "an error with no message" });
  });
  process.on("exit", () => endDescendants(process.pid));
  process.on("disconnect", () => void Promise.resolve(onOrphaned?.()).finally(() => endTree(process.pid)));
}
