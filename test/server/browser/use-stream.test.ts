import { describe, expect, test } from "vitest";
import { findBrowser } from "../../support/programs.js";
import { browserPage, chatAndReload, say, serveDesk, shows } from "./harness.js";

const launch = findBrowser("the tests of useStream in a browser");

describe.skipIf(!launch)("a page on useStream", () => {
  const site = browserPage(launch!, new URL("use-stream-page.tsx", import.meta.url));

  // An order is refunded once for each customer.
  describe.for([
    ["@langchain/langgraph-sdk", "ada"],
    ["@langchain/react", "bob"],
  ] as const)("of %s", ([hook, user]) => {
    test("chats with the support desk, and loses nothing by a reload in mid-answer", async () => {
      const { url: server, holdAt } = await serveDesk(site.origin);
      const page = await site.open({ server, hook, user });
      await chatAndReload(page, "busy", holdAt);
      expect(await page.locator("code").count()).toBe(1);
    });

    test("lets staff approve a refund, and not the customer", async () => {
      const { url: server, holdAt } = await serveDesk(site.origin);
      const customer = await site.open({ server, hook, user });
      await say(customer, "Please refund B200");
      await customer.getByRole("button", { name: "Approve" }).click();
      await customer.getByText("You may not answer here").waitFor();

      const hold = holdAt("refunded");
      const thread = new URL(customer.url()).searchParams.get("thread")!;
      const staff = await site.open({ server, hook, user: "sam", thread });
      await staff.getByRole("button", { name: "Approve" }).click();
      const begun = ["Please refund B200", "$380.00 has been "];
      await shows(staff, "busy", begun);
      await staff.reload();
      await shows(staff, "busy", begun);
      hold.open();
      const whole = begun.with(-1, "$380.00 has been refunded for order B200.");
      await shows(staff, "ready", whole);
      await customer.reload();
      await shows(customer, "ready", whole);
      for (const page of [staff, customer]) expect(await page.locator("em, button").count()).toBe(0);
    });
  });
});
