// Test hosts: network namespaces on one bridge, with stand-ins for the programs that need GPUs or the internet.
import { execFileSync, spawn } from "node:child_process";
import { copyFileSync, mkdirSync, openSync, writeFileSync } from "node:fs";

export const ROOT = "/run/wiring";
export const BRIDGE_ADDRESS = "10.77.0.254";

const SERVERS =
  "python python3 vllm vllm-rs vllm-router trtllm-serve trtllm-llmapi-launch mpirun numactl atomesh smg umbp_master lmcache mooncake_master mooncake_client";

/** Pyxis is absent, so a step runs on its test host itself. So is PMIx. */
const SRUN = `for word; do
  case $word in --container-*|--no-container-*) ;; --mpi=*) kept+=(--mpi=none) ;; *) kept+=("$word") ;; esac
done
exec /usr/bin/srun "\${kept[@]}"`;

/** As in a container, the script sees only the variables that it is given. */
const DOCKER = `while [ "$1" != --entrypoint ]; do
  case $1 in
    -e) if [[ $2 == *=* ]]; then given+=("$2"); elif [ -n "\${!2+set}" ]; then given+=("$2=\${!2}"); fi ;;
    --name) given+=("PROCESS=\${2#agentx-}") ;;
  esac
  shift || exit
done
exec env -i PATH="$PATH" "\${given[@]}" "$2" "\${@:4}"`;

export const ENV = {
  PATH: `${ROOT}/bin:/usr/sbin:/usr/bin:/sbin:/bin`,
  HOME: ROOT,
  SLURM_CONF: `${ROOT}/slurm.conf`,
  START_TIMEOUT: "150",
};

export function addressOf(node) {
  return `10.77.0.${node + 1}`;
}

export function run(line) {
  return execFileSync("bash", ["-ec", line], { encoding: "utf8", env: ENV, stdio: "pipe", timeout: 60_000 });
}

export function createHosts(count) {
  run(`for folder in /run /var/log /var/lib/nginx; do mount -t tmpfs none $folder; done; mkdir /var/log/nginx
    ip link set lo up; ip link add hosts type bridge; ip address add ${BRIDGE_ADDRESS}/24 dev hosts; ip link set hosts up`);
  for (let node = 0; node < count; node++) {
    const host = `host${node}`;
    run(`ip netns add ${host}; ip link add ${host} type veth peer name eth0 netns ${host}; ip link set ${host} master hosts up
      ip -n ${host} address add ${addressOf(node)}/24 dev eth0; ip -n ${host} link set eth0 up; ip -n ${host} link set lo up`);
  }
  for (const folder of ["bin", "ready", "work"]) mkdirSync(`${ROOT}/${folder}`, { recursive: true });
  copyFileSync(new URL("stand-in.mjs", import.meta.url), `${ROOT}/stand-in.mjs`);
  const programs = {
    ...Object.fromEntries(
      SERVERS.split(" ").map((name) => [name, `exec ${process.execPath} ${ROOT}/stand-in.mjs ${name} "$@"`]),
    ),
    ...Object.fromEntries(["pip", "apt-get", "cargo", "maturin", "rm"].map((name) => [name, ""])),
    git: "mkdir -p /tmp/dynamo/lib/bindings/python",
    docker: DOCKER,
    srun: SRUN,
  };
  for (const [name, text] of Object.entries(programs))
    writeFileSync(`${ROOT}/bin/${name}`, `#!/bin/bash\n${text}\n`, { mode: 0o755 });
}

/** Starts a command on a host, which has a name and a /tmp of its own. */
export function startOn(node, command, env = {}) {
  const log = openSync(`${ROOT}/work/host${node}.log`, "a");
  const line = `hostname host${node} && mount -t tmpfs none /tmp && exec ${command}`;
  return spawn("nsenter", [`--net=/run/netns/host${node}`, "unshare", "--mount", "--uts", "bash", "-c", line], {
    cwd: `${ROOT}/work`,
    env: { ...ENV, ...env },
    stdio: ["ignore", log, log],
  });
}

/** Debian's Slurm, with a controller on the bridge and eight pretend GPUs on each host. */
export function startSlurm(count) {
  const nodes = Array.from(
    { length: count },
    (_, node) => `NodeName=host${node} NodeAddr=${addressOf(node)} CPUs=8 RealMemory=1000 Gres=gpu:8`,
  );
  const settings =
    `ClusterName=wiring SlurmctldHost=controller(${BRIDGE_ADDRESS}) SlurmUser=root AuthType=auth/none CredType=cred/none
    ProctrackType=proctrack/linuxproc TaskPlugin=task/none SelectType=select/cons_tres GresTypes=gpu MpiDefault=none
    SlurmdParameters=config_overrides StateSaveLocation=${ROOT}/state SlurmdSpoolDir=/tmp/slurmd SlurmdPidFile=/tmp/slurmd.pid
    SlurmctldPidFile=${ROOT}/slurmctld.pid MailProg=/bin/true`.split(/\s+/);
  writeFileSync(ENV.SLURM_CONF, [...settings, ...nodes, "PartitionName=all Nodes=ALL Default=YES", ""].join("\n"));
  writeFileSync(`${ROOT}/gres.conf`, `Name=gpu File=${ROOT}/gpu[0-7]\n`);
  run(
    `hostname controller; mkdir ${ROOT}/state; for gpu in {0..7}; do mknod ${ROOT}/gpu$gpu c 1 3; done; slurmctld >/dev/null 2>&1`,
  );
  for (let node = 0; node < count; node++) startOn(node, "slurmd -D");
}
