import { Console } from "node:console";
import { startServer } from "../lsp/index.js";

/** The process ends when the editor says so, or goes away. */
export async function lspCommand(): Promise<void> {
  // Standard output belongs to the protocol.
  globalThis.console = new Console(process.stderr);
  startServer(process.stdin, process.stdout);
}
