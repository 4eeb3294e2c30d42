// The replies that stay open. Each is made as its client reads it, so one that is slow holds up nothing and fills no memory.
import { utf8 } from "../../saving/bytes.js";
import { HttpError } from "./errors.js";

const HEARTBEAT_MS = 5000;
const HEARTBEAT = utf8(": heartbeat\n\n");

const HEADERS = {
  "content-type": "text/event-stream",
  "cache-control": "no-cache, no-transform",
  "x-accel-buffering": "no",
};

/** The reason of a reply's signal: its client has gone, or the server is stopping. */
export type Cut = "left" | "closing";

export interface EventStream {
  headers?: Record<string, string>;
  /** Whole server-sent events. They should end soon after the signal aborts. */
  frames: AsyncIterable<string>;
}

export class Streams {
  private readonly open = new Set<AbortController>();
  private readonly byUser = new Map<string, number>();
  private readonly limits: { maxStreams: number; maxStreamsPerUser: number };
  private readonly onError: (error: unknown) => void;
  private isClosed = false;

  constructor(limits: Streams["limits"], onError: (error: unknown) => void) {
    this.limits = limits;
    this.onError = onError;
  }

  /** For a reply that waits. It counts as a stream until `work` is done. */
  async wait<T>(request: Request, user: string | undefined, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
    const { cut, release } = this.reserve(request, user);
    try {
      return await work(cut.signal);
    } finally {
      release();
    }
  }

  /** `start` is called only if there is room, and what it throws is the reply. It may also give a plain reply. */
  async stream(
    request: Request,
    user: string | undefined,
    start: (signal: AbortSignal) => Promise<EventStream | Response>,
  ): Promise<Response> {
    const { cut, release } = this.reserve(request, user);
    const started = await start(cut.signal).catch((error: unknown) => {
      release();
      throw error;
    });
    if (!("frames" in started)) return (release(), started);
    const frames = started.frames[Symbol.asyncIterator]();
    let heartbeat: ReturnType<typeof setInterval> | undefined;
    let isOver = false;
    const end = (): void => {
      isOver = true;
      clearInterval(heartbeat);
      release();
    };
    const leave = (): void => {
      end();
      frames.return?.().catch(this.onError);
    };
    const body = new ReadableStream<Uint8Array>({
      start(controller) {
        heartbeat = setInterval(
          () => controller.desiredSize! > 0 && controller.enqueue(HEARTBEAT),
          HEARTBEAT_MS,
        ).unref();
      },
      pull: async (controller) => {
        const next = isOver ? undefined : await frames.next().catch(this.onError);
        if (next && !next.done && !isOver) return controller.enqueue(utf8(next.value));
        end();
        if (!isCancelled) controller.close();
      },
      cancel() {
        isCancelled = true;
        cut.abort("left" satisfies Cut);
      },
    });
    let isCancelled = false;
    if (cut.signal.reason === "left") leave();
    cut.signal.addEventListener("abort", () => cut.signal.reason === "left" && leave());
    return new Response(body, { headers: { ...HEADERS, ...started.headers } });
  }

  close(): void {
    this.isClosed = true;
    for (const cut of this.open) cut.abort("closing" satisfies Cut);
  }

  private reserve(request: Request, user: string | undefined): { cut: AbortController; release: () => void } {
    const { maxStreams, maxStreamsPerUser } = this.limits;
    const count = (change: number): void => {
      const now = (this.byUser.get(user!) ?? 0) + change;
      if (user !== undefined && now > 0) this.byUser.set(user, now);
      else this.byUser.delete(user!);
    };
    if (this.isClosed) throw stopping();
    if (this.open.size >= maxStreams) throw new HttpError(429, "limit", `The server has ${maxStreams} open streams`);
    if ((this.byUser.get(user!) ?? 0) >= maxStreamsPerUser)
      throw new HttpError(429, "limit", `You have ${maxStreamsPerUser} open streams`);
    const cut = new AbortController();
    const onLeft = (): void => cut.abort("left" satisfies Cut);
    this.open.add(cut);
    count(1);
    if (request.signal.aborted) onLeft();
    request.signal.addEventListener("abort", onLeft);
    const release = (): void => {
      request.signal.removeEventListener("abort", onLeft);
      if (this.open.delete(cut)) count(-1);
    };
    return { cut, release };
  }
}

export function stopping(): HttpError {
  return new HttpError(503, "stopping", "The server is stopping. A run that it has accepted goes on");
}
