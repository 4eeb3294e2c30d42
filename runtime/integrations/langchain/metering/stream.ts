// A model's stream, which is a call from its first piece until it ends, fails or is left.
import type { Attempt } from "../../../engine/attempt.js";
import { MeteredRequest, type Ending, type Send, type SendArguments } from "./request.js";
import type { MeterScope, OpenStream } from "./scope.js";
import type { Model, Reported } from "./usage.js";

export class MeteredStream<T> implements AsyncIterableIterator<T>, OpenStream {
  readonly attempt: Attempt;
  private readonly open: Set<OpenStream>;
  private readonly request: MeteredRequest;
  private readonly pieces: AsyncGenerator<T, void>;
  /** What has been read before the reader asked for it. */
  private readonly ahead: Promise<IteratorResult<T>>[] = [];

  constructor(
    read: (to: Reported, piece: T) => void,
    scope: MeterScope,
    model: Model,
    send: Send,
    args: SendArguments,
  ) {
    this.attempt = scope.attempts[0]!;
    this.open = scope.streams;
    this.request = new MeteredRequest(scope, model, args[1]);
    this.pieces = this.piecesOf(() => send.apply(model, args) as AsyncIterable<T>, read);
  }

  [Symbol.asyncIterator](): this {
    return this;
  }

  next(): Promise<IteratorResult<T>> {
    return this.ahead.shift() ?? this.pieces.next();
  }

  /** The call is finished first, since a piece that is being read ahead may be long in coming. */
  async return(): Promise<IteratorResult<T>> {
    await this.giveUp();
    return this.pieces.return();
  }

  async readAhead(): Promise<void> {
    while (this.open.has(this)) {
      const piece = this.pieces.next();
      this.ahead.push(piece);
      // The reader gets the error in its turn.
      await piece.catch(() => {});
    }
  }

  giveUp(): Promise<unknown> | undefined {
    return this.finish({ cutOff: true });
  }

  private finish(ending: Ending): Promise<unknown> | undefined {
    this.open.delete(this);
    return this.request.finish(ending);
  }

  private async *piecesOf(
    send: () => AsyncIterable<T>,
    read: (to: Reported, piece: T) => void,
  ): AsyncGenerator<T, void> {
    const { request, open } = this;
    const others = [...open];
    let source: AsyncIterator<T> | undefined;
    let hasBegun = false;
    let ending: Ending = { cutOff: true };
    open.add(this);
    try {
      await request.start(others);
      source = (await request.within(async () => send()))[Symbol.asyncIterator]();
      for (;;) {
        const piece = await request.within(() => source!.next());
        if (piece.done) break;
        hasBegun = true;
        read(request.reported, piece.value);
        yield piece.value;
      }
      ending = request.ended();
    } catch (error) {
      ending = hasBegun ? { failed: true, cutOff: true } : request.failedWith(error);
      throw error;
    } finally {
      await Promise.all([source?.return?.(), this.finish(ending)]);
    }
  }
}
