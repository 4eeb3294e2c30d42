import { spawn } from "node:child_process";
import { once } from "node:events";
import { CLI } from "../support/project.js";

/** Starts `graphc dev` on a free port. */
export async function startDev(cwd: string, ...args: string[]) {
  const child = spawn(process.execPath, [CLI, "dev", "--port", "0", ...args], { cwd });
  const exited = once(child, "close");
  let printed = "";
  const url = await new Promise<URL>((resolve, reject) => {
    for (const stream of [child.stdout, child.stderr])
      stream.on("data", (data) => {
        const found = /^Open (\S+)\n/m.exec((printed += data));
        if (found) resolve(new URL(found[1]!));
      });
    void exited.then(() => reject(new Error(printed)));
  });

  /** Every line of a reply. */
  const ask = async (name: string, given: object): Promise<any[]> => {
    const response = await fetch(new URL(`/api/${name}`, url), {
      method: "POST",
      headers: { authorization: `Bearer ${url.hash.slice(1)}` },
      body: JSON.stringify(given),
    });
    return (await response.text())
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
  };
  // Its processes share its pipes, so `close` also waits for each of them to end.
  return { url, ask, stop: () => (child.kill("SIGINT"), exited) };
}

export type Dev = Awaited<ReturnType<typeof startDev>>;
