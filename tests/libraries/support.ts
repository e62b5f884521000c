// Runs one scenario against a real library twice: in a tab in front, and in one that is really hidden.

import { expect, test } from "../support";

export const REACT = `import * as React from "react"; import { createRoot } from "react-dom/client";
  const mount = (App) => createRoot(app).render(<App />);
  const useModel = (initial) => { const state = React.useState(initial); window.model = () => state[0]; return state; };`;

/**
 * `source` is a module that draws into `app` and defines `model()`, the library's own state. Each step
 * is a tool without its prefix, its parameters and, if it is to be judged, what `model()` must then give and any checks of its result's text.
 */
export function library(name, { source, html = "", steps }) {
  for (const place of ["in front", "hidden"]) {
    test(`${name}, ${place}`, async ({ agent, site, open, openHidden }) => {
      const script = site.bundle(source.includes("mount(") && !source.includes(".mount(") ? REACT + source : source, { resolveDir: import.meta.dirname });
      const show = place === "hidden" ? openHidden : open;
      const page = await show(`<link rel=stylesheet href="${script}.css"><div id=app>${html}</div><script src="${script}"></script>`);
      for (const [tool, params, ...expected] of steps) {
        const result = await agent.text(`browser_${tool}`, params);
        for (const check of expected.slice(1)) check(result);
        if (expected.length > 0) expect(await page.evaluate("model()"), `after ${tool} ${JSON.stringify(params)}`).toEqual(expected[0]);
      }
    });
  }
}
