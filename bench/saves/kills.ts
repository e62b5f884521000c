// Ends the extension's worker in a browser that no test tool is watching.

import { on, once } from "node:events";
import { WebSocket } from "ws";

export async function killWorker({ endpoint, extensionId }) {
  const socket = new WebSocket(endpoint);
  await once(socket, "open");
  const answers = on(socket, "message");
  const ask = async (method, params) => {
    socket.send(JSON.stringify({ id: 1, method, params }));
    return JSON.parse((await answers.next()).value[0]).result;
  };
  const worker = (await ask("Target.getTargets")).targetInfos.find(({ type, url }) => type === "service_worker" && url.includes(extensionId));
  const isKilled = worker && (await ask("Target.closeTarget", { targetId: worker.targetId }))?.success;
  socket.close();
  if (!isKilled) throw new Error("The extension's worker could not be killed");
}
