// Calls into another process, which can be ended whatever it is doing.
import { fork, type ChildProcess } from "node:child_process";
import { messageOf } from "../../../runtime/dsl/errors.js";
import type { Line } from "./page/protocol.js";

type Methods = Record<string, (given: never, emit: (event: unknown) => void) => unknown>;
type Listener = (line: Line) => void;

/** In a process group of its own, a child takes the programs that it has started with it. */
const HAS_GROUPS = process.platform !== "win32";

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
    });
  }

  end(reason: string): void {
    if (this.ended) return;
    this.ended = reason || "It failed with no message.";
    const { pid } = this.process;
    try {
      if (pid !== undefined) process.kill(HAS_GROUPS ? -pid : pid, "SIGKILL");
    } catch {
      // It has gone already.
    }
    for (const listener of this.calls.values()) listener({ error: this.ended });
  }
}

/** The other end, for the module that a `Child` runs. */
export function serve(methods: Methods): void {
  const send = (message: object): void => void process.send!(message, undefined, undefined, () => {});
  process.on("message", ({ call, name, given }: { call: number; name: string; given: never }) => {
    new Promise((resolve) => resolve(methods[name]!(given, (event: unknown) => send({ call, event })))).then(
      (result) => send({ call, result: result ?? null }),
      (error: unknown) => send({ call, error: messageOf(error) }),
    );
  });
  process.on("uncaughtException", (error) => {
    console.error(error);
    send({ fatal: messageOf(error) || "an error with no message" });
  });
  process.on("disconnect", () => process.exit());
}
