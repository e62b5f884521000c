// Data grids and virtual lists.

import { expect } from "../support";
import { library } from "./support";

const ROWS = `const rows = Array.from({ length: 500 }, (_, n) => ({ name: "Row " + n })); app.style.height = "300px";`;

const extracts = (selector, model, max, header = []) => ["extract", { selector, max }, model, (text) => {
  expect(JSON.parse(text)).toMatchObject({ complete: max === 500, csv: [...header, ...Array.from({ length: max }, (_, n) => `Row ${n}`)].join("\n") });
}];

library("AG Grid", {
  source: `import { createGrid, ModuleRegistry, AllCommunityModule } from "ag-grid-community"; ModuleRegistry.registerModules([AllCommunityModule]); ${ROWS}
    const grid = createGrid(app, { rowData: rows, columnDefs: [{ field: "name", editable: true }] });
    window.model = () => [rows[2].name, grid.getColumnState()[0].sort];`,
  steps: [
    extracts("#app", ["Row 2", null], 500, ["Name"]),
    ["scroll", { direction: "top", selector: "[role=gridcell]" }],
    ["click", { text: "Row 2", count: 2 }],
    ["type", { selector: ".ag-cell input", text: "Edited", clear: true, submit: true }, ["Edited", null]],
    ["click", { text: "Name" }, ["Edited", "asc"]],
  ],
});

library("Tabulator", {
  source: `import { TabulatorFull } from "tabulator-tables"; import "tabulator-tables/dist/css/tabulator.css"; ${ROWS}
    const table = new TabulatorFull(app, { data: rows, height: 300, columns: [{ title: "Name", field: "name", editor: "input" }] });
    window.model = () => table.getData()[2].name;`,
  steps: [["click", { text: "Row 2" }], ["type", { selector: ".tabulator-cell input", text: "Edited", clear: true, submit: true }, "Edited"]],
});

library("TanStack Virtual", {
  source: `import { useVirtualizer } from "@tanstack/react-virtual";
    mount(() => { const [, set] = useModel(null); const area = React.useRef();
      const list = useVirtualizer({ count: 5000, getScrollElement: () => area.current, estimateSize: () => 30 });
      return <div ref={area} style={{ height: 300, overflow: "auto" }}><div style={{ height: list.getTotalSize(), position: "relative" }}>
        {list.getVirtualItems().map(({ index, start }) => <button key={index} style={{ position: "absolute", top: start }} onClick={() => set(index)}>Row {index}</button>)}</div></div>; });`,
  steps: [["scroll", { direction: "down", amount: 3000 }], ["click", { text: "Row 104" }, 104], ["scroll", { direction: "bottom" }], ["click", { text: "Row 4999" }, 4999]],
});

library("React Virtuoso", {
  source: `import { Virtuoso } from "react-virtuoso";
    mount(() => {
      const [, pick] = useModel(null);
      return <Virtuoso style={{ height: 300 }} totalCount={5000} itemContent={(row) => <div style={{ height: 30 }}><button onClick={() => pick(row)}>Row {row}</button></div>} />;
    });`,
  steps: [
    ["click", { text: "Row 3" }, 3],
    ["scroll", { direction: "down", amount: 3000 }],
    ["click", { text: "Row 103" }, 103],
    extracts("#app", 103, 200),
  ],
});
