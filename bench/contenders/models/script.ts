/**
 * What every model here says, given the tools' results so far. Its answer lists them,
 * so an agent gets it right only if it has run each tool and sent back the whole conversation.
 */
export function reply(results: readonly unknown[], turns: number): string | { id: string; args: { text: string } } {
  const { length } = results;
  return length < turns ? { id: `call${length}`, args: { text: `echo${length}` } } : results.join(" ");
}

export function answerAfter(turns: number): string {
  return Array.from({ length: turns }, (_, turn) => `echo${turn}`).join(" ");
}

export const TURNS = 10;
