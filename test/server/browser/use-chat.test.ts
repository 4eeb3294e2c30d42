import { describe, expect, test } from "vitest";
import { findBrowser } from "../../support/programs.js";
import { browserPage, chatAndReload, say, serveDesk, shows } from "./harness.js";

const launch = findBrowser("the tests of useChat in a browser");

describe.skipIf(!launch)("a page on useChat", () => {
  const site = browserPage(launch!, new URL("use-chat-page.tsx", import.meta.url));

  test("chats with the support desk, and loses nothing by a reload in mid-answer", async () => {
    const { url: server, holdAt } = await serveDesk(site.origin);
    const page = await site.open({ server, user: "bob", chat: "orders" });
    await chatAndReload(page, "streaming", holdAt);
    expect(await page.locator("code").allTextContents()).toEqual(["tool-look_up_order: output-available"]);
  });

  test("lets staff approve a refund, and the customer's page gets the rest", async () => {
    const { url: server, holdAt } = await serveDesk(site.origin);
    const customer = await site.open({ server, user: "ada", chat: "refund" });
    await say(customer, "Please refund B200");
    await customer.getByText("Waiting for our staff").waitFor();
    await customer.reload();
    await customer.getByText("Waiting for our staff").waitFor();
    expect(await customer.getByRole("button").count()).toBe(0);

    const hold = holdAt("refunded");
    const staff = await site.open({ server, user: "sam", chat: "refund" });
    await staff.getByRole("button", { name: "Approve" }).click();
    for (const page of [staff, customer]) await shows(page, "streaming", ["Please refund B200", "$380.00 has been "]);
    hold.open();
    for (const page of [staff, customer]) {
      await shows(page, "ready", ["Please refund B200", "$380.00 has been refunded for order B200."]);
      expect(await page.locator("em, button").count()).toBe(0);
      expect(await page.locator("code").count()).toBe(2);
    }

    await say(customer, "Refund B200 again");
    await customer.getByText("This order has had its refund.").waitFor();
  });
});
