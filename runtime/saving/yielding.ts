// A storage that answers at once never lets the event loop turn. A loop of awaits on it would then starve timers, and
// with them timeouts, aborts and the renewal of leases.

/** How long such calls may follow one another. A turn costs about a hundredth of this. */
const SLICE_MS = 5;

let lastTurn = 0;
/** Every caller waits for the same turn, since one that went on would hold it up. */
let turn: Promise<void> | undefined;

/** A message has no least delay, as a timer has, and still comes when a test has faked the timers. */
function nextTask(): Promise<unknown> {
  if (typeof MessageChannel !== "function") return new Promise((resolve) => setTimeout(resolve));
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.addEventListener("message", resolve);
    port1.start();
    port2.postMessage(null);
  }).finally(() => port1.close());
}

function turnIfDue(): Promise<void> | undefined {
  // A faked clock can go back.
  if (!turn && Math.abs(performance.now() - lastTurn) < SLICE_MS) return undefined;
  return (turn ??= nextTask().then(() => {
    lastTurn = performance.now();
    turn = undefined;
  }));
}

/** Each call takes effect at once, and so in order. It is the answer that may wait for a turn. */
export function yielding<Storage extends Record<keyof Storage, (...args: never[]) => Promise<unknown>>>(
  storage: Storage,
): Storage {
  const methods = Object.entries<(...args: never[]) => Promise<unknown>>(storage).map(([name, method]) => [
    name,
    async (...args: never[]): Promise<unknown> => {
      try {
        return await method(...args);
      } finally {
        const due = turnIfDue();
        if (due) await due;
      }
    },
  ]);
  return Object.fromEntries(methods) as Storage;
}
