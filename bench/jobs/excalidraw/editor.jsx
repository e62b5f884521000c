// Excalidraw as its documentation embeds it, saving the scene to its server after each change.

import { Excalidraw, serializeAsJSON } from "@excalidraw/excalidraw";
import "@excalidraw/excalidraw/index.css";
import { createRoot } from "react-dom/client";

let [saved, timer] = ["[]", 0];
function saveSoon(elements, state, files) {
  if (JSON.stringify(elements) === saved) return;
  saved = JSON.stringify(elements);
  clearTimeout(timer);
  timer = setTimeout(() => fetch("/scene", { method: "PUT", body: serializeAsJSON(elements, state, files, "local") }), 200);
}

createRoot(document.querySelector("main")).render(<Excalidraw onChange={saveSoon} />);
