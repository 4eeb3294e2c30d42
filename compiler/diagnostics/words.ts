import { distance } from "fastest-levenshtein";

/** A user's name, safe to put in a message. */
export function quote(name: string): string {
  return name === "__end__" ? "END" : name === "__start__" ? "start" : JSON.stringify(name);
}

export function listOf(names: readonly string[], joiner = "and"): string {
  const shown = names.length > 8 ? [...names.slice(0, 7).map(quote), `${names.length - 7} more`] : names.map(quote);
  return shown.length > 1 ? `${shown.slice(0, -1).join(", ")} ${joiner} ${shown.at(-1)}` : (shown[0] ?? "none");
}

/** The candidate that a name is most likely a slip for. */
export function nearest(name: string, candidates: readonly string[]): string | undefined {
  const scored = candidates.map((one) => ({ one, cost: distance(name.toLowerCase(), one.toLowerCase()) }));
  const best = scored.sort((a, b) => a.cost - b.cost)[0];
  return best && best.cost <= Math.max(2, Math.floor(name.length / 3)) && best.cost < name.length
    ? best.one
    : undefined;
}

export function plural(count: number, noun: string): string {
  return `${count.toLocaleString("en-US")} ${noun}${count === 1 ? "" : "s"}`;
}
