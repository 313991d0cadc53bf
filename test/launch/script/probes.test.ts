import { describe, expect, it } from "vitest";
import { flagOf, launchOf, render, SERVE, workerOf } from "./support.ts";

describe("what only the real host knows", () => {
  it.each([
    ["a value", `${SERVE} --threads $(nproc) &`, /--threads depends on `nproc`/],
    [
      "arithmetic on it",
      `n=$(nproc); [ -n "$n" ] || exit 1\n${SERVE} --threads $((n / 2)) &`,
      /--threads depends on `nproc`/,
    ],
    ["a filtered value", `${SERVE} --gb "$(df /dev/shm | grep shm | cut -c1-3)" &`, /--gb depends on `df/],
    ["a status", `if acme-probe; then X=--fast; fi\n${SERVE} $X &`, /--fast depends on `acme-probe`/],
    ["a pipeline's status", `rocminfo | grep -q gfx9 && X=--fast\n${SERVE} $X &`, /--fast depends on `rocminfo`/],
    ["a comparison", `a=$(rocminfo)\ncase $a in *gfx9*) X=--fast;; esac\n${SERVE} $X &`, /--fast depends/],
    ["a file test", `[[ -d /mnt/nvme ]] && X=--fast\n${SERVE} $X &`, /depends on the file \/mnt\/nvme/],
    ["an installed tool", `command -v numactl && X=--fast\n${SERVE} $X &`, /whether numactl is installed/],
    ["the checkpoint's content", `${SERVE} --n "$(cat $MODEL_PATH/config.json)" &`, /checkpoint's config.json/],
    ["the clock", `${SERVE} --seed $(date +%s) &`, /--seed depends on `date/],
    ["a written file", `acme-tune > c.json\n${SERVE} --config c.json &`, /c.json depends on/],
    ["an edited file", `echo {} > c.json; python3 edit.py c.json\n${SERVE} --config c.json &`, /c.json depends on/],
    ["which processes run", `if acme-probe; then mooncake_master & fi\n${SERVE} &`, /which processes start/],
    ["evaluated text", `eval "$(acme-env)"\n${SERVE} &`, /evaluates text that comes from the host/],
  ])("refuses a launch shaped by %s", async (_, body, reason) => {
    await expect(render(body)).rejects.toThrow(reason);
  });

  it.each([
    ["set", 'v=$(rocm-smi --showfw | grep MEC); if [[ $v == "" || $v -lt 177 ]]; then export GUESS=1; fi'],
    ["computed", "export GUESS=$(find /usr/local -name ptxas -perm -u+x)"],
  ])("states the removal of a variable that is %s by a probe", async (_, line) => {
    const worker = await workerOf(`export SURE=1\n${line}\n${SERVE} &`);
    expect(worker.env).toEqual({ SURE: "1" });
    expect(worker.removed).toEqual([{ name: "GUESS", reason: expect.stringContaining("depends on the host") }]);
  });

  it("puts a placeholder for a probed RDMA device", async () => {
    const launch = await launchOf(`
      for d in mlx5_0 mlx5_1 mlx5_2; do if grep -q ACTIVE /sys/class/infiniband/$d/state; then NIC=$d; break; fi; done
      [ -n "$NIC" ] || exit 1
      ${SERVE} --ib-device $NIC &`);
    expect(flagOf(launch.processes[0], "--ib-device")).toBe("$IB_DEVICES");
    expect(launch.notes.map(({ code }) => code)).toEqual(["host-probe"]);
  });

  it("takes a probed folder of the checkpoint for the checkpoint", async () => {
    const worker = await workerOf(`export MODEL_PATH=$(python3 -c 'print(snapshot())')\n${SERVE} &`);
    expect(flagOf(worker, "--model-path")).toBe("acme/Heron-FP4");
  });

  it("passes checks and waits that do not shape the launch", async () => {
    const worker = await workerOf(`set -e
      for i in $(seq 90); do used=$(rocm-smi --showmemuse); [ "\${used:-0}" -le 10 ] && ok=1 && break; sleep 10; done
      [ -n "$ok" ] || exit 1
      while pgrep engine; do sleep 1; done
      ${SERVE} &
      until curl -sf "http://localhost:$PORT/health"; do kill -0 $! || exit 1; sleep 1; done`);
    expect(worker.args).toHaveLength(3);
  });

  it("discloses an install that depends on the image as a step, not as a line to run", async () => {
    const { install, setup } = await launchOf(`pip install a\npython3 -c 'import b' || pip install b\n${SERVE} &`);
    expect(install).toEqual(["pip install a"]);
    expect(setup).toEqual([
      { command: "pip install b", condition: expect.stringContaining("import b"), reason: expect.any(String) },
    ]);
  });
});
