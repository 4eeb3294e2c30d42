// The support example under the commands that docs/guides/examples.md gives.
import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { sampleShop } from "../../specs/support/shop.js";
import { graphc, makeProject, ROOT } from "../support/project.js";
import { serveCommand } from "./support.js";

const cwd = makeProject();
for (const name of ["specs/support", "specs/support-desk.ts", "generated/support-desk.ts"])
  fs.cpSync(path.join(ROOT, name), path.join(cwd, name), { recursive: true });
const CONTEXT = ["--context", "specs/support/desk-context.ts"];

test("only staff approve a refund, it goes to the customer, and a branch needs an approval of its own", async () => {
  const args = ["generated/support-desk.ts", ...CONTEXT, "--auth", "specs/support/desk-auth.ts"];
  const { url } = await serveCommand(cwd, args, { MODEL: "" });
  const post = async (user: string, body: object) => {
    const request = {
      method: "POST",
      headers: { authorization: `Bearer ${user}` },
      body: JSON.stringify({ id: "c1", ...body }),
    };
    const response = await fetch(`${url}/chat/support-desk`, request);
    const chunks = [...(await response.text()).matchAll(/^data: (\{.*)$/gm)].map((match) => JSON.parse(match[1]!));
    const question = chunks.find(({ type }) => type === "data-question");
    return { status: response.status, question, text: chunks.map(({ delta = "" }) => delta).join("") };
  };
  const messages = [{ id: "u1", role: "user", parts: [{ type: "text", text: "Please refund B200" }] }];
  const again = { messages, trigger: "regenerate-message" };

  const { question } = await post("ada", { messages });
  expect(question.data).toMatchObject({ node: "Approve", value: { customer: "ada", cents: 38_000 }, canAnswer: false });
  const answers = { [question.id]: true };
  expect((await post("eve", { answers })).status).toBe(401);
  expect((await post("bob", { answers })).status).toBe(404);
  expect((await post("ada", { answers })).status).toBe(403);
  expect((await post("ada", again)).status).toBe(409);
  expect((await post("sam", { answers: { [question.id]: "yes" } })).status).toBe(400);
  expect((await post("sam", { answers: { [question.id]: false } })).text).toBe(
    "The refund for order B200 was declined.",
  );

  const { question: second } = await post("ada", again);
  expect((await post("sam", { answers })).status).toBe(409);
  expect((await post("sam", { answers: { [second.id]: true } })).text).toBe(
    "$380.00 has been refunded for order B200.",
  );
  expect((await post("ada", again)).text).toBe("This order has had its refund.");
});

test("a small refund that a branch repeats, with a key of its own, does not add up to a large one", async () => {
  const shop = sampleShop("ada");
  const pay = (key: string) => shop.refund("ada", "B200", 5000, key);
  await pay("run");
  await pay("run");
  await expect(pay("branch")).rejects.toThrow("cannot be refunded");
  expect(await shop.order("ada", "B200")).toMatchObject({ refundedCents: 5000 });
});

test("the same context works under graphc run", () => {
  const input = JSON.stringify({ messages: "Where is order A100?" });
  const { stdout } = graphc(cwd, "run", "specs/support-desk.ts", ...CONTEXT, "--input", input);
  expect(stdout).toContain("Your order of tea cups is delivered.");
});
