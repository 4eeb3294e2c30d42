// Times a contender inside its own process. Its default export takes an input, sets up, and gives the work to repeat.
import { pathToFileURL } from "node:url";

export interface Sample {
  /** Of one call. */
  milliseconds: number;
  /** Of the last call. */
  result: unknown;
}

export async function defaultOf<T>(file: string): Promise<T> {
  return ((await import(pathToFileURL(file).href)) as { default: T }).default;
}

export async function sample(run: () => unknown, duration: number): Promise<Sample> {
  const start = performance.now();
  let [calls, result]: [number, unknown] = [0, undefined];
  for (; calls === 0 || performance.now() - start < duration; calls++) result = await run();
  return { milliseconds: (performance.now() - start) / calls, result };
}

let work: () => unknown;

/** A model cannot be cloned, so it comes as a module, and stands for the input. */
export async function prepare(file: string, input: unknown, model?: string): Promise<void> {
  const setUp = await defaultOf<(input: unknown) => () => unknown>(file);
  work = setUp(model ? await defaultOf(model) : input);
}

export function sampleWork(duration: number): Promise<Sample> {
  return sample(work, duration);
}
