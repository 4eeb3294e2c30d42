// One suite of how agents behave, for every model library. Each uses its providers' real clients against a local server.
import { describe, expect, test } from "vitest";
import { approvalTests } from "./approval.js";
import { benchFor, type Bench } from "./bench.js";
import type { Driver } from "./driver.js";
import { historyTests } from "./history.js";
import { lateMessageTests } from "./late-messages.js";
import { replyTests } from "./replies.js";
import { responseTests } from "./response.js";
import { toolTests } from "./tools.js";

export async function agentSuite(driver: Driver): Promise<Bench> {
  const bench = await benchFor(driver);
  test("the graphs build with no warning", () => {
    expect(bench.report.diagnostics.map(({ file, code, message }) => `${file} ${code}: ${message}`)).toEqual([]);
  });
  describe("replies", () => replyTests(bench));
  describe("tools", () => toolTests(bench));
  describe("approve", () => approvalTests(bench));
  describe("a message during a pause", () => lateMessageTests(bench));
  describe("history", () => historyTests(bench));
  describe("response", () => responseTests(bench));
  return bench;
}
