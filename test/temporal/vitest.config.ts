import { defineConfig } from "vitest/config";
import base from "../../vitest.config.js";

export default defineConfig({
  test: {
    ...base.test,
    include: ["test/temporal/*.test.ts"],
    exclude: [],
    globalSetup: ["test/support/postgres.ts", "test/temporal/setup.ts"],
    // The files share one server, and a heartbeat that starves would make a task run twice.
    fileParallelism: false,
    // A process can install Temporal's runtime only once.
    isolate: true,
  },
});
