import { defineConfig } from "vitest/config";
import shared from "../../vitest.config.js";

export default defineConfig({
  test: {
    ...shared.test,
    include: ["test/vscode/*.test.ts"],
    exclude: [],
    globalSetup: [],
    testTimeout: 600_000,
    hookTimeout: 600_000,
  },
});
