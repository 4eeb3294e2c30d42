import fs from "node:fs";
import { startDev } from "../dev/index.js";
import { UsageError } from "../../diagnostics/usage-error.js";

export async function devCommand(
  paths: string[],
  { context, port }: { context?: string; port?: number },
): Promise<void> {
  if (context !== undefined && !fs.existsSync(context))
    throw new UsageError(`--context ${context} cannot be read: there is no such file`);
  const dev = await startDev(paths, context, port);
  console.log(`Open ${dev.url}\nThe address holds a secret: whoever has it can run your specs. Ctrl-C stops.`);
  await new Promise((resolve) => process.once("SIGINT", resolve).once("SIGTERM", resolve).once("SIGHUP", resolve));
  await dev.close();
}
