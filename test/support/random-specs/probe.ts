/** What the specs take as their context, and call `c`. */
export interface Probe {
  /** A free choice, from 0 to `options - 1`. */
  pick(options: number): number;
  /** A free choice of a list. It may be empty, hold an item twice, or be longer than any slice that a spec takes. */
  list(): string[];
  /** A free choice of a string, which may be empty. */
  text(): string;
  /** A free choice of a number, which may be NaN, or above any constant of a spec. */
  number(): number;
  /** Called with each read of a field that has no initial value. */
  see(text: string): void;
  /** What a node throws to take its `onError`. */
  fail(): Error;
  /** For noise, like the two below: none takes a choice. It throws for some models. */
  ask(model: string): string;
  log(value: unknown): void;
  size: number;
}

export const PROBE = `interface Probe {
  pick(options: number): number; list(): string[]; text(): string; number(): number; see(text: string): void;
  fail(): Error; ask(model: string): string; log(value: unknown): void; size: number;
}`;

export const COIN = "c.pick(2) === 0";
