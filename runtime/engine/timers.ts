/** A timer of more than this fires at once. */
export const LONGEST_TIMER = 0x7fff_ffff;

/** A timer that does not keep the process alive. */
export function inBackground<Timer>(timer: Timer): Timer {
  (timer as { unref?: () => void }).unref?.();
  return timer;
}

/** Waits for `work`, but for no longer than `ms`. */
export async function within(ms: number, work: Promise<unknown>, { holdsProcess = true } = {}): Promise<void> {
  let timer: ReturnType<typeof setTimeout> | undefined;
  const late = new Promise((resolve) => (timer = setTimeout(resolve, ms)));
  if (!holdsProcess) inBackground(timer);
  await Promise.race([work, late]).finally(() => clearTimeout(timer));
}

/** Rejects with the reason of `signal`, once that aborts. */
export function sleep(ms: number, signal: AbortSignal): Promise<void> {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const cancel = (): void => {
      clearTimeout(timer);
      reject(signal.reason as Error);
    };
    const timer = setTimeout(
      () => {
        signal.removeEventListener("abort", cancel);
        if (signal.aborted) cancel();
        else resolve();
      },
      Math.min(ms, LONGEST_TIMER),
    );
    signal.addEventListener("abort", cancel, { once: true });
  });
}
