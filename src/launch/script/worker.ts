import { type MessagePort, parentPort } from "node:worker_threads";
import { Budget } from "../../model/budget.ts";
import { messageOf } from "../../model/errors.ts";
import { attempt, failure } from "../../model/result.ts";
import { evaluateLane, launchPoints } from "./evaluate-lane.ts";
import type { FromWorker, JobGoal, JobResults, LaneJob, ToWorker, TreeEntry } from "./job.ts";
import { lockDownThread } from "./shell/lockdown.ts";
import { roundHalvesToEven } from "./shell/tools.ts";

/** Takes one lane at a time. The thread sees upstream only through the entries that it asks for. */
function serve(port: MessagePort): void {
  const waiting: ((entry: TreeEntry) => void)[] = [];
  const send = (message: FromWorker): void => port.postMessage(message);

  function read(path: string): Promise<TreeEntry> {
    return new Promise((resolve) => {
      waiting.push(resolve);
      send({ wants: path });
    });
  }

  async function evaluate(job: LaneJob, goal: JobGoal): Promise<void> {
    const budget = new Budget();
    const result = await attempt<JobResults[JobGoal]>(() =>
      (goal === "starts" ? launchPoints : evaluateLane)(job, read, budget, (label) => send({ begins: label })),
    ).catch((error) => failure(`the shell failed: ${messageOf(error)}`));
    send({ ...result, cost: budget.spent });
  }

  // Node's own way of ending a thread needs what the lockdown blocks, and would abort the whole process.
  process.on("uncaughtException", (error) => send({ crashed: messageOf(error) }));
  port.on("message", (message: ToWorker) =>
    "job" in message ? evaluate(message.job, message.goal) : waiting.shift()?.(message.entry),
  );
}

if (parentPort) {
  serve(parentPort);
  roundHalvesToEven();
  // Stops `$SECONDS`, so that no script's result depends on how busy this machine is.
  Date.now = () => 0;
  lockDownThread();
}
