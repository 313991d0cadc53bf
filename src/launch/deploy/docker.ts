import type { CommandSet } from "../../model/command-set.ts";
import type { LaunchStep } from "../shell/steps.ts";
import { containerFunction, containerScript, HF_CACHE, imageWord, mountsOf, variablesOf } from "./containers.ts";
import { isStandalone } from "./install.ts";

const NVIDIA_DEVICES = "--gpus all";
const AMD_DEVICES = "--device /dev/kfd --device /dev/dri --group-add video --security-opt seccomp=unconfined";

/**
 * The shell functions that run each step in a container of its own. The working folder gets another path there, since
 * under its own it could hide one of the image, such as /root.
 */
export function dockerFunctions(set: CommandSet, steps: LaunchStep[]): string[][] {
  const runner = `${HF_CACHE}
DEVICES=(${set.vendor === "amd" ? AMD_DEVICES : NVIDIA_DEVICES} --cap-add IPC_LOCK --cap-add SYS_NICE --cap-add SYS_PTRACE)
# RDMA, and NVLink between nodes, where this machine has them.
for device in /dev/infiniband /dev/nvidia-caps-imex-channels /dev/gdrdrv; do
  if [ -e "$device" ]; then DEVICES+=(--device "$device"); fi
done

# container IMAGE [OPTION]... runs its standard input in a container. DOCKER_OPTIONS adds options of your own.
container() {
  exec docker run --rm --init --name "agentx-$PROCESS" --network host --ipc host \\
    --ulimit memlock=-1 --ulimit stack=67108864 --ulimit nofile=1048576 \\
    -v "$HF_HOME:$HF_HOME" -e HF_HOME="$HF_HOME" -e HF_TOKEN -v "$PWD:/launch" -w /launch \\
    "\${@:2}" \${DOCKER_OPTIONS:-} --entrypoint bash "$1" -c "$(cat)"
}`;
  const functions = steps.map((step) => {
    const options = [
      ...(isStandalone(step.process) ? [] : [`"\${DEVICES[@]}"`]),
      ...variablesOf(step).map((name) => `-e ${name}`),
      ...mountsOf(step).map((mount) => `-v "${mount}"`),
    ];
    return containerFunction(step, [imageWord(set, step), ...options], containerScript(set, step));
  });
  return [runner.split("\n"), ...functions];
}
