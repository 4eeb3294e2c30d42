import { memoryStorage } from "graphc";
import { checkpointerConformance } from "graphc/testing";
import { beforeAll, expect, test } from "vitest";
import { onBackends, type Database } from "../support/backends.js";

onBackends((create) => {
  let database: Database;
  beforeAll(async () => {
    database = await create();
  });
  test.each(checkpointerConformance(() => database.storage()))("$name", ({ run }) =>
    expect(run()).resolves.toBeUndefined(),
  );
});

test("the suite fails a storage that grants every claim", async () => {
  const careless = { ...memoryStorage(), claim: async () => true };
  const results = await Promise.allSettled(checkpointerConformance(() => careless).map(({ run }) => run()));
  expect(results.map((result) => (result.status === "rejected" ? result.reason.message : ""))).toContain(
    "the claims that won: expected 1, and found 8",
  );
});
