import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";
import pLimit from "p-limit";
import type { Budget } from "../../model/budget.ts";
import { LaneError, messageOf, TransientLaneError } from "../../model/errors.ts";
import type { Result } from "../../model/result.ts";
import type { FromWorker, JobGoal, JobResults, LaneJob, ReadEntry, ToWorker } from "./job.ts";

interface PoolOptions {
  workerFile: string;
  size: number;
  /** How long one lane may take, not counting the time that its files take to arrive. */
  laneSeconds: number;
  heapMb: number;
}

export type EvaluateInWorker = <Goal extends JobGoal>(
  job: LaneJob,
  goal: Goal,
  read: ReadEntry,
  budget: Budget,
) => Promise<JobResults[Goal]>;

export function defaultPoolOptions(workerFile: string): PoolOptions {
  // Each thread compiles the shell anew and holds a heap of its own, so more than two gain little.
  return { workerFile, size: Math.min(availableParallelism(), 2), laneSeconds: 60, heapMb: 160 };
}

/** Threads start on demand, and an idle one does not keep the process alive. */
export function createPool(options: PoolOptions): EvaluateInWorker {
  const limit = pLimit(options.size);
  const idle = new Set<Worker>();

  function start(): Worker {
    const worker = new Worker(options.workerFile, {
      env: {},
      execArgv: [],
      resourceLimits: { maxOldGenerationSizeMb: options.heapMb, maxYoungGenerationSizeMb: 24 },
    });
    return worker.on("error", () => idle.delete(worker));
  }

  async function evaluate<Goal extends JobGoal>(
    job: LaneJob,
    goal: Goal,
    read: ReadEntry,
    budget: Budget,
  ): Promise<JobResults[Goal]> {
    const [worker = start()] = idle;
    idle.delete(worker);
    worker.ref();
    const reply = await converse(worker, { job, goal }, read, budget, options).catch(async (error) => {
      await worker.terminate();
      throw error;
    });
    worker.unref();
    idle.add(worker);
    if (!reply.ok) throw new LaneError(reply.reason);
    return reply.value as JobResults[Goal];
  }

  // The lane with the most points goes first, so that the threads finish together.
  const waiting: { points: number; run(): Promise<void> }[] = [];
  return (job, goal, read, budget) =>
    new Promise((resolve, reject) => {
      waiting.push({ points: job.points.length, run: () => evaluate(job, goal, read, budget).then(resolve, reject) });
      waiting.sort((a, b) => b.points - a.points);
      limit(() => waiting.shift()?.run());
    });
}

/** Rejects when the thread can no longer be used. */
function converse(
  worker: Worker,
  request: ToWorker,
  read: ReadEntry,
  budget: Budget,
  options: PoolOptions,
): Promise<Result<JobResults[JobGoal]>> {
  const send = (message: ToWorker): void => worker.postMessage(message);
  let point = "the first point";
  let onMessage: (message: FromWorker) => void;
  let onError: (error: NodeJS.ErrnoException) => void;
  let watchdog: NodeJS.Timeout;

  return new Promise<Result<JobResults[JobGoal]>>((resolve, reject) => {
    const stop = (cause: string): void => {
      budget.record({ stops: 1 });
      reject(new TransientLaneError(`${point}: the script ${cause}`));
    };
    // Counted in ticks, so that a stall of this thread or a slow fetch is not charged to the script.
    let ticks = 0;
    let reading = 0;
    let answers = Promise.resolve();
    watchdog = setInterval(() => {
      if (reading === 0 && ++ticks > options.laneSeconds * 4) stop(`ran for more than ${options.laneSeconds} s`);
    }, 250);

    async function answer(path: string): Promise<void> {
      send({ entry: await read(path) });
      reading--;
    }

    onMessage = (message) => {
      if ("wants" in message) {
        reading++;
        answers = answers.then(() => answer(message.wants)).catch(reject);
      } else if ("begins" in message) point = message.begins;
      else if ("crashed" in message) stop(`could not be evaluated: ${message.crashed}`);
      else {
        budget.record({ ...message.cost, seconds: ticks / 4 });
        resolve(message);
      }
    };
    onError = (error) => {
      if (error.code === "ERR_WORKER_OUT_OF_MEMORY") stop(`needs more than ${options.heapMb} MB of memory`);
      else stop(`could not be evaluated: ${messageOf(error)}`);
    };
    worker.on("message", onMessage).on("error", onError);
    send(request);
  }).finally(() => {
    clearInterval(watchdog);
    worker.off("message", onMessage).off("error", onError);
  });
}
