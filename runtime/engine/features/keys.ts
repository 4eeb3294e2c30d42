// Idempotency keys. A key is worked out from where its `run.once` stands in the run, so nothing need be saved before an effect.
import { randomId, type Attempt } from "../attempt.js";

const [BASIS, PRIME] = [0x6c62272e07bb014262b821756295c58dn, 0x1000000000000000000013bn];

/** Tells a task from every other, of any run. A graph inside the task starts from this. */
export function seedOf({ execution: { frame }, task }: Attempt): string {
  const { node, visit, sent } = task!;
  return `${(frame.seed ??= randomId())}/${frame.inline ? (sent!.payload as string) : `${visit} ${node}`}`;
}

/** 128-bit FNV-1a, since the platform's own hashes are asynchronous. The second round spreads the last letters. */
export function idempotencyKey(seed: string, key: string): string {
  let hash = BASIS;
  for (const letter of JSON.stringify([seed, key]).repeat(2))
    hash = BigInt.asUintN(128, (hash ^ BigInt(letter.codePointAt(0)!)) * PRIME);
  return hash.toString(16).padStart(32, "0");
}
