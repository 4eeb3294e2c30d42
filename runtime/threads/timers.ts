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
