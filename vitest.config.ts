import os from "node:os";
import { configDefaults, defineConfig } from "vitest/config";

/** The tests that drive a browser, start many processes, or run many random specs. `npm run test:long` runs them. */
export const LONG = [
  "test/ai/project.test.ts",
  "test/cli/{cache,hooks,init,links,named-graphs,saved-threads,serve,split,threads,typescript,usage,verify}.test.ts",
  "test/dev/{examples,mistakes,page,restarts,server}.test.ts",
  "test/durability/{crash,races,storage}.test.ts",
  "test/emit/{commonjs,projects}.test.ts",
  "test/import/same.test.ts",
  "test/pictures/draw.test.ts",
  "test/property/{bounds,changes,cost,rules}.test.ts",
  "test/server/browser/*.test.ts",
  "test/server/{cuts,kills}.test.ts",
];

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    // These need other programs, and have configs of their own.
    exclude: [...configDefaults.exclude, ...LONG, "test/{hosts,install,reference,temporal,vscode}/**"],
    globalSetup: ["test/support/postgres.ts"],
    // Files share a process, where the compiler and the libraries are loaded and warm. That halves the time of most.
    isolate: false,
    setupFiles: ["test/support/between-files.ts"],
    maxWorkers: os.availableParallelism(),
    testTimeout: 120_000,
    hookTimeout: 240_000,
    // Tests run the built package and the modules that it generates just as Node would, with one copy of each.
    server: { deps: { external: [/\/dist\/(compiler|runtime)\//, /graphc-test-/] } },
  },
});
