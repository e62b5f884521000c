// Jobs that are done at points: in Excalidraw, and on Node-RED's canvas.

async function drawBox(operator, x, label) {
  await operator.call("press", { key: "r" });
  await operator.call("drag", { path: [[x, 300], [x + 160, 380]] });
  await operator.call("press", { key: "Enter" });
  await operator.call("type", { role: "textbox", text: label });
  await operator.call("press", { key: "Escape" });
}

export const excalidraw = [
  {
    name: "Draw two boxes, label them and join them with an arrow",
    async run(operator) {
      await operator.call("wait", { selector: "canvas" });
      await operator.call("click", { x: 640, y: 600 });
      await drawBox(operator, 400, "Order");
      await drawBox(operator, 800, "Invoice");
      await operator.call("press", { key: "a" });
      await operator.call("drag", { path: [[562, 340], [680, 340], [798, 340]] });
    },
    isStored({ file }) {
      const elements = JSON.parse(file("scene.json") ?? '{"elements":[]}').elements;
      const boxOf = (label) => elements.find(({ text }) => text === label)?.containerId ?? label;
      return elements.some(({ type, startBinding, endBinding }) => type === "arrow" && startBinding?.elementId === boxOf("Order") && endBinding?.elementId === boxOf("Invoice"));
    },
  },
];

export const wireFlow = {
  name: "Add a node from the palette, wire a flow and deploy it",
  async run(operator) {
    const boxOf = async (name) => (await operator.click("generic", name)).rect;
    const wire = (from, to) => operator.call("drag", { path: [[from.x + from.width - 5, from.y + from.height / 2], [to.x + 5, to.y + to.height / 2]] });
    const [ping, pong] = [await boxOf("Ping"), await boxOf("Pong")];
    const { rect: entry } = await operator.click("generic", "template");
    const { text } = await operator.call("drag", { path: [[entry.x + 20, entry.y + 10], [entry.x + 200, entry.y], [(ping.x + pong.x + pong.width) / 2, ping.y + 80]] });
    const template = (await operator.call("click", { selector: text.match(/^\+ generic "template.*?" (@\w+)/m)[1] })).rect;
    await wire(ping, template);
    await wire(template, pong);
    await operator.save("link", "Deploy");
  },
  isStored({ file }) {
    const nodes = JSON.parse(file("flows.json"));
    const template = nodes.find(({ type }) => type === "template");
    return Boolean(template) && `${nodes.find(({ id }) => id === "ping").wires}` === template.id && `${template.wires}` === "pong";
  },
};
