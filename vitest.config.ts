import { configDefaults, defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    // These need other programs, and have configs of their own.
    exclude: [...configDefaults.exclude, "test/hosts/**", "test/reference/**", "test/temporal/**", "test/vscode/**"],
    globalSetup: ["test/support/postgres.ts"],
    testTimeout: 120_000,
    hookTimeout: 240_000,
    // Tests run the built package and the modules that it generates just as Node would, with one copy of each.
    server: { deps: { external: [/\/dist\/(compiler|runtime)\//, /graphc-test-/] } },
  },
});
