// Runs code through `browser_script`.
export const ran = (agent, code) => agent.text("browser_script", { code });
export const stopped = (agent, code) => agent.fails("browser_script", { code });

/** What the script has logged and returned, without its `#` lines. */
export const output = async (agent, code) => (await ran(agent, code)).replace(/\n?^# \d+ steps?[^]*/m, "");

/** Code that adds a pump to the shelf for each name. */
export const adding = (app, names) => `for (const name of ${JSON.stringify(names)}) {
  await navigate("${app.url}new");
  await fill({ Name: name, Size: "Large" }, "Save");
}`;
