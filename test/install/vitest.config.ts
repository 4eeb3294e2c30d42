import { defineConfig } from "vitest/config";
import shared from "../../vitest.config.js";

export default defineConfig({
  test: { ...shared.test, include: ["test/install/*.test.ts"], exclude: [], globalSetup: [], testTimeout: 1_500_000 },
});
