// The user that every application is given, and how a person signs in as that user.

export const LOGIN = { username: "admin", password: "bench-password" };

/** What an agent gives for the password. Its command gets that with `--secret`. */
export const STAND_IN = "{{secret:BENCH_PASSWORD}}";

/** Logs in as the user would, where the application asks for that, and closes the page. */
export async function logInByHand(page, app) {
  if (app.loginPath) {
    await page.goto(app.origin + app.loginPath);
    const password = page.locator("[type=password]");
    if (await password.count()) {
      // WordPress empties and focuses its fields a moment after it loads.
      await page.waitForTimeout(500);
      await page.locator("form:has([type=password]) input:is([type=text], :not([type]))").first().fill(LOGIN.username);
      await password.fill(LOGIN.password);
      await Promise.all([page.waitForURL((url) => !/login/i.test(url.href), { timeout: 120_000 }), password.press("Enter", { noWaitAfter: true })]);
    }
  }
  await page.close();
}
