// An sshd of the test's own on loopback, with a key that only it knows.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";

export async function startSshd(folder) {
  const [hostKey, key, config] = ["host-key", "key", "sshd_config"].map((name) => join(folder, name));
  for (const path of [hostKey, key]) execFileSync("ssh-keygen", ["-q", "-t", "ed25519", "-N", "", "-f", path]);
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  writeFileSync(config, [`ListenAddress 127.0.0.1:${port}`, `HostKey ${hostKey}`, `AuthorizedKeysFile ${key}.pub`, "PidFile none", "StrictModes no", "PasswordAuthentication no", "UsePAM yes"].join("\n"));
  // Started by root, it wants this folder, which its service would make.
  if (process.getuid() === 0) mkdirSync("/run/sshd", { recursive: true });
  const server = spawn("/usr/sbin/sshd", ["-D", "-e", "-f", config], { stdio: ["ignore", "ignore", "pipe"] });
  const [said] = await once(server.stderr, "data");
  if (!`${said}`.includes("listening")) throw new Error(`sshd: ${said}`);
  server.stderr.resume();
  const options = ["-F", "none", "-p", `${port}`, "-i", key, "-o", "StrictHostKeyChecking=no", "-o", "UserKnownHostsFile=/dev/null", "-o", "LogLevel=ERROR", "-o", "BatchMode=yes"];
  return { options, stop: () => server.kill() };
}
