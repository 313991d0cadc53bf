import type { Launch, Process } from "../../model/launch.ts";
import { comment } from "../shell/comments.ts";
import type { LaunchStep } from "../shell/steps.ts";

const ARCH = "$(uname -m | sed 's/x86_64/amd64/; s/aarch64/arm64/')";

/** Upstream allows it too. Otherwise pip refuses to install in an image whose Python is the distribution's own. */
const ALLOW_SYSTEM_PIP = "export PIP_BREAK_SYSTEM_PACKAGES=1";

/** How to get the programs that no engine's image is sure to have, by the kind of their process. */
const PROGRAMS = new Map([
  ["etcd", release("etcd", "etcd-io/etcd", "v3.5.21")],
  ["nats", release("nats-server", "nats-io/nats-server", "v2.10.28")],
  ["nginx", ["command -v nginx >/dev/null || { apt-get update && apt-get install -y nginx; }"]],
]);

function release(program: string, repository: string, tag: string): string[] {
  const url = `https://github.com/${repository}/releases/download/${tag}/${program}-${tag}-linux-${ARCH}.tar.gz`;
  return [
    `command -v ${program} >/dev/null || curl -fsSL "${url}" |`,
    `  tar -xz -C /usr/local/bin --strip-components 1 --wildcards '*/${program}'`,
  ];
}

/** What to install where these steps run, under comments that say which steps need it. */
export function installLines({ install }: Launch, steps: LaunchStep[]): string[] {
  const programs = steps.flatMap(({ id, process }) => {
    const lines = PROGRAMS.get(process.kind);
    return lines ? [`# For ${id}:`, ...lines] : [];
  });
  const users = steps.filter(({ process }) => !isStandalone(process)).map(({ id }) => id);
  const lines = install.filter((line) => !line.startsWith("#"));
  if (users.length === 0 || lines.length === 0) return programs;
  return [
    ...programs,
    ...comment(`For the ${users.length > 1 ? "containers" : "container"} of ${users.join(", ")}:`),
    ALLOW_SYSTEM_PIP,
    ...lines,
  ];
}

/** Whether the process is a program apart from the engine, which needs no GPU and none of the launch's packages. */
export function isStandalone({ kind }: Process): boolean {
  return PROGRAMS.has(kind);
}
