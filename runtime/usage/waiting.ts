/** A call that has waited this long for its turn may be waiting for a stream that its own node has yet to read. */
const READ_AHEAD_AFTER_MS = 50;

/** Waits for a call's turn, and has `readAhead` end such streams if that takes long. */
export function unblocking<T>(turn: Promise<T>, readAhead: () => void): Promise<T> {
  const timer = setTimeout(readAhead, READ_AHEAD_AFTER_MS);
  return turn.finally(() => clearTimeout(timer));
}
