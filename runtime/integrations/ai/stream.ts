// A model's stream. It is read to its end whether or not the SDK's reader keeps up, so no call waits for one that is unread.
import { isMadeUp, type ProviderFinish, type ProviderPart } from "./provider.js";
import type { ProviderRequest } from "./request.js";

/** The parts that come before any of the reply. */
const OPENING = ["stream-start", "response-metadata", "raw", "error"];

/** The SDK turns a throw into a part, which its reader may never look at. A stream that fails does reach the reader. */
export function failedStream(error: unknown): ReadableStream<ProviderPart> {
  return new ReadableStream({ pull: (controller) => controller.error(error) }, { highWaterMark: 0 });
}

export function watchedStream(
  request: ProviderRequest,
  source: ReadableStream<ProviderPart>,
): ReadableStream<ProviderPart> {
  let failure: { error: unknown } | undefined;
  let isCancelled = false;
  return new ReadableStream(
    {
      start(controller) {
        void pump(request, source, (part) => isCancelled || controller.enqueue(part)).then(
          () => isCancelled || controller.close(),
          (error: unknown) => {
            // An error drops the parts that are queued, so it waits until they are taken.
            failure = { error };
            if (controller.desiredSize === 0) controller.error(error);
          },
        );
      },
      pull: (controller) => failure && controller.error(failure.error),
      cancel(reason) {
        isCancelled = true;
        request.abort(reason);
      },
    },
    { highWaterMark: 0 },
  );
}

async function pump(
  request: ProviderRequest,
  source: ReadableStream<ProviderPart>,
  pass: (part: ProviderPart) => void,
): Promise<void> {
  const { signal } = request;
  const reader = source.getReader();
  const cancel = (): void => void reader.cancel(signal.reason).catch(() => {});
  if (signal.aborted) cancel();
  signal.addEventListener("abort", cancel);
  let [hasBegun, isSettled] = [false, false];
  let reported: { error: unknown } | undefined;
  const settle = async (ending?: ProviderFinish): Promise<void> => {
    if (!reported && (!ending || isMadeUp(ending)))
      throw new Error("The model's stream ended with no finish event, so its reply may not be whole");
    isSettled = true;
    await (reported ? request.fail(reported.error, hasBegun ? "part" : "nothing", ending) : request.succeed(ending!));
  };
  try {
    for (let next = await reader.read(); !next.done; next = await reader.read()) {
      const part = next.value;
      if (part.type === "response-metadata") request.modelId = part.modelId ?? request.modelId;
      if (part.type === "error") reported ??= part;
      // The call ends before the SDK hears of that, since it then runs tools.
      if (isSettled) pass(part);
      else if (part.type === "finish") {
        await settle(part);
        pass(part);
      } else {
        hasBegun ||= !OPENING.includes(part.type);
        pass(request.read(part));
      }
    }
    if (isSettled) return;
    // Version 7 drops a stream at an error that it means to retry.
    if (!reported) signal.throwIfAborted();
    await settle();
  } catch (error) {
    cancel();
    if (!isSettled) await request.fail(error, "part");
    throw error;
  }
}
