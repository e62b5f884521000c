// The demo shop's own action. scripts/check-package.sh runs the demo itself.

import { serveShop } from "../../demo/server.js";
import { expect, test } from "../support";

test("an agent lists and calls the shop's confirmed action, and the log shows it", async ({ user, agent }) => {
  const shop = await serveShop();
  try {
    shop.orders.push({ number: 1001 });
    await user.switchOn(shop.origin);
    await agent.call("browser_tabs", { op: "open", url: shop.origin });
    expect(await agent.text("browser_page_tools")).toContain('"name":"cancelOrder"');

    const cancelled = agent.text("browser_page_call", { name: "cancelOrder", params: { number: 1001 } });
    const question = await user.pageAt(user.extensionUrl("confirm.html"));
    await expect(question.getByText(`Run the page's action "cancelOrder"`)).toBeVisible();
    expect(shop.orders).toEqual([{ number: 1001 }]);
    await question.getByRole("button", { name: "Allow", exact: true }).click();

    expect(await cancelled).toContain('"cancelled":1001');
    expect(shop.orders).toEqual([{ number: 1001, cancelled: true }]);
    const entry = (await user.audit()).at(-1);
    expect(entry).toMatchObject({ caller: "mcp:test", origin: shop.origin, outcome: "ok" });
    expect(JSON.stringify(entry)).toContain("cancelOrder");
  } finally {
    shop.close();
  }
});
