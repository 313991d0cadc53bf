// One sbatch script for the whole plan. Containers come from Pyxis, as upstream's do.
import type { CommandSet } from "../../model/command-set.ts";
import { enrootImage } from "../../model/image-name.ts";
import { quoteLiteral } from "../../model/shell-quote.ts";
import { commandLines, preambleLines } from "../shell/command-text.ts";
import { comment } from "../shell/comments.ts";
import { fileText } from "../shell/file-text.ts";
import { mainFunction } from "../shell/functions.ts";
import { menuEnding, placeholderLines, type ScriptOptions, scriptText } from "../shell/script.ts";
import { isMpiJob, type LaunchStep } from "../shell/steps.ts";
import {
  containerFunction,
  containerScript,
  HF_CACHE,
  imageWord,
  mountsOf,
  ownSetupLines,
  provisionLines,
} from "./containers.ts";
import { planLines } from "./plan-text.ts";
import { factLines, type Rollout, SUPERVISOR, startLines, unknownFacts } from "./supervisor.ts";
import { type Member, wiringOf } from "./wiring.ts";

const SRUN_OPTIONS = /^srun((?: --[\w=-]+)+) /;

/** With Slurm's variables, the mpirun of a worker would spread its ranks over the whole allocation. */
const FORGET_SLURM = `unset "\${!SLURM_@}"`;

const USAGE =
  "Save this as launch.sh in a folder that all nodes share, and run `sbatch launch.sh` there, with your cluster's " +
  "account, partition and time limit. It needs Pyxis. It starts the processes in order, logs them under " +
  "logs/JOB/, prints the server's address once it answers, and stops them all when one of them ends.";

export function slurmScript(set: CommandSet, options: ScriptOptions): string {
  const wiring = wiringOf(set);
  const { nodes, steps, members } = wiring;
  const rollout: Rollout = {
    ...wiring,
    set,
    address: (node) => `\${ADDRESSES[${node}]}`,
    // Slurm runs the script itself on the first node.
    listensOn: (node) => (node === 0 ? "listens" : `listens_on \${NODES[${node}]}`),
  };
  const gpus = Math.max(...members.flatMap((member) => member.gpus), 0) + 1;
  return scriptText(set, options, {
    directives: [
      `--job-name=${set.lane.replace(/[^\w.-]/g, "_")}`,
      `--nodes=${nodes.length}`,
      `--gpus-per-node=${gpus}`,
      "--exclusive",
      "--mem=0",
    ].map((option) => `#SBATCH ${option}`),
    usage: [planLines(wiring), comment(USAGE), ownSetupLines(set), placeholderLines(unknownFacts(members, wiring))],
    body: [
      runnerLines(set),
      ...steps.map((step) => stepFunction(set, step)),
      SUPERVISOR,
      mainFunction("job", jobLines(rollout)),
    ],
    ending: menuEnding(set, options, {
      branches: [["job", "step_job"]],
      hint: "Submit this script with sbatch.",
      fallback: `\${SLURM_JOB_ID:+job}`,
      urlLines: [`: "\${URL:?set it to the address that the job printed}"`],
    }),
  });
}

function runnerLines({ files }: CommandSet): string[] {
  const others = files.map(({ name }) => ` ! -name ${quoteLiteral(name)}`).join("");
  return `# container IMAGE MOUNTS OPTION... runs its standard input on the nodes $ON. SRUN_OPTIONS adds options of your own.
# Each process writes its config files in a folder of its own, which links to the files of this one.
container() {
  local folder=$LOGS/$PROCESS
  mkdir -p "$folder" && find "$PWD" -maxdepth 1 -type f${others} -exec ln -sf {} "$folder" ';'
  exec srun --overlap --kill-on-bad-exit --nodelist="$ON" --chdir="$folder" "\${@:3}" \${SRUN_OPTIONS:-} \\
    --container-image="$1" --container-mounts="$PWD:$PWD,$HF_HOME:$HF_HOME$2" --container-workdir="$folder" \\
    --no-container-entrypoint --no-container-mount-home --container-remap-root --container-writable \\
    bash -c "$(cat)"
}

# listens_on NODE PORT HOST... tries \`listens\` on another node, for half a minute.
listens_on() {
  srun --overlap --nodes=1 --ntasks=1 --nodelist="$1" \\
    timeout 30 bash -c "$(declare -f listens); until listens \${*:2}; do sleep 1; done"
}

# address NODE prints the IP address of a node of the allocation: that of SOCKET_IFNAME, if it is set.
address() {
  if [ -n "\${SOCKET_IFNAME:-}" ]; then
    srun --overlap --nodes=1 --ntasks=1 --nodelist="$1" ip -4 -o address show dev "$SOCKET_IFNAME" |
      awk -F '[ /]+' 'NR == 1 { print $4 }'
  else
    getent ahostsv4 "$(scontrol show node "$1" | grep -o 'NodeAddr=[^ ]*' | cut -d= -f2)" |
      awk '$1 !~ /^127\\./ { print $1; exit }'
  fi
}`.split("\n");
}

function stepFunction(set: CommandSet, step: LaunchStep): string[] {
  const mounts = mountsOf(step).map((mount) => `,${mount}`);
  const words = [imageWord(set, step, enrootImage), `"${mounts.join("")}"`];
  if (!isMpiJob(step.process)) {
    const script = [FORGET_SLURM, ...containerScript(set, step)];
    return containerFunction(step, [...words, "--nodes=1 --ntasks=1 --mpi=none --cpu-bind=none"], script);
  }
  const { cmd, gpus = 1, nodes = 1 } = step.process;
  const options = `${SRUN_OPTIONS.exec(cmd)?.[1]?.trim()} --ntasks-per-node=${gpus / nodes}`;
  return containerFunction(step, [...words, options], rankScript(set, step));
}

/** The ranks of a node share one container, so the first prepares it while the others wait. */
function rankScript(set: CommandSet, step: LaunchStep): string[] {
  const { process, files } = step;
  return [
    'mkdir -p "$SLURMD_NODENAME" && cp -P ./*.* "$SLURMD_NODENAME" 2>/dev/null; cd "$SLURMD_NODENAME" || exit',
    'if [ "$SLURM_LOCALID" = 0 ]; then',
    "set -e",
    ...provisionLines(set, step),
    ...files.map(fileText),
    "touch prepared",
    "set +e",
    "fi",
    "until [ -e prepared ]; do sleep 1; done",
    ...preambleLines(process),
    ...commandLines({ ...process, cmd: process.cmd.replace(SRUN_OPTIONS, "") }),
  ];
}

function jobLines(rollout: Rollout): string[] {
  const { nodes, members, entry, address } = rollout;
  const nodesOf = (member: Member): Member[] =>
    isMpiJob(member.starter.process)
      ? members.filter(({ step, worker }) => step === member.step && worker === member.worker)
      : [member];
  const on = (member: Member): string[] => [`ON=${nodesOf(member).map(({ node }) => `\${NODES[${node}]}`)}`];
  return [
    ...factLines(members, rollout),
    `export ${HF_CACHE}`,
    'mkdir -p "$HF_HOME"',
    'mapfile -t NODES < <(scontrol show hostnames "$SLURM_JOB_NODELIST")',
    `((\${#NODES[@]} >= ${nodes.length})) || { echo "This launch needs ${nodes.length} nodes, and the job has \${#NODES[@]}." >&2; exit 2; }`,
    `for node in "\${!NODES[@]}"; do`,
    `  ADDRESSES[node]=$(address "\${NODES[node]}")`,
    `  : "\${ADDRESSES[node]:?no address was found for \${NODES[node]}. Set SOCKET_IFNAME to the interface that connects the nodes}"`,
    "done",
    'begin "$PWD/logs/$SLURM_JOB_ID"',
    ...startLines(
      members.filter(({ startedByMpi }) => !startedByMpi),
      rollout,
      on,
    ),
    `URL=http://${nodes.length === 1 ? "127.0.0.1" : address(entry.node)}:${entry.port} await "the server's first answer" step_check`,
    `echo "The server is up. To try it: URL=http://${address(entry.node)}:${entry.port} bash launch.sh check"`,
    "keep_watching",
  ];
}
