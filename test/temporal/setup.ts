import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { bundleWorkflowCode, DefaultLogger } from "@temporalio/worker";
import { workflowsPath } from "graphc/temporal";
import type { TestProject } from "vitest/node";
import { NOT_FOUND, QUICK, startTemporal } from "./server.js";

declare module "vitest" {
  interface ProvidedContext {
    /** The server's address. Empty when its program is not installed. */
    temporal: string;
    /** The file of the bundled workflow, which saves each worker seconds. */
    workflowBundle: string;
  }
}

export default async function setup(project: TestProject) {
  // A deletion waits for the server to note how far its queue has got, which it does twice a minute by default.
  const server = await startTemporal([QUICK, 'history.transferProcessorUpdateAckInterval="1s"']);
  if (!server && process.env.GRAPHC_NO_SKIP) throw new Error(`${NOT_FOUND}. GRAPHC_NO_SKIP is set.`);
  if (!server) console.warn(`Skipping the tests that need a server: ${NOT_FOUND}.`);
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "graphc-workflow-"));
  const { code } = await bundleWorkflowCode({ workflowsPath, logger: new DefaultLogger("ERROR") });
  fs.writeFileSync(path.join(folder, "bundle.js"), code);
  project.provide("temporal", server?.address ?? "");
  project.provide("workflowBundle", path.join(folder, "bundle.js"));
  return async () => {
    await server?.stop();
    fs.rmSync(folder, { recursive: true, force: true });
  };
}
