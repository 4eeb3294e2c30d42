import { configDefaults, defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    // These need Temporal's server, and have a config of their own.
    exclude: [...configDefaults.exclude, "test/temporal/**"],
    globalSetup: ["test/support/postgres.ts"],
    testTimeout: 120_000,
    hookTimeout: 240_000,
    // Tests run the built package and the modules that it generates just as Node would, with one copy of each.
    server: { deps: { external: [/\/dist\/(compiler|runtime)\//, /graphc-test-/] } },
  },
});
