import type { Api, Line } from "./protocol.js";

// The secret leaves the address bar, and is kept for this tab alone.
if (location.hash.length > 1) {
  sessionStorage.setItem("secret", location.hash.slice(1));
  history.replaceState(null, "", location.pathname + location.search);
}
addEventListener("hashchange", () => location.reload());

export async function ask<Name extends keyof Api>(
  name: Name,
  given: Api[Name]["given"],
  onEvent?: (event: Api[Name]["event"]) => void,
  signal?: AbortSignal,
): Promise<Api[Name]["result"]> {
  const lose = (): never => {
    throw new Error("graphc dev has stopped. Start it again, and open the address that it prints.");
  };
  const response = await fetch(`/api/${name}`, {
    method: "POST",
    headers: { authorization: `Bearer ${sessionStorage.getItem("secret")}` },
    body: JSON.stringify(given),
    signal: signal ?? null,
  }).catch(lose);
  if (!response.ok) throw new Error(await response.text());
  const reader = response.body!.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = ""; ;) {
    const { value } = await reader.read().catch(lose);
    const lines = (rest + (value ?? lose())).split("\n");
    rest = lines.pop()!;
    for (const text of lines) {
      const line = JSON.parse(text) as Line<Api[Name]["event"], Api[Name]["result"]>;
      if ("error" in line) throw new Error(line.error);
      if ("result" in line) return line.result;
      if (!signal?.aborted) onEvent?.(line.event);
    }
  }
}
