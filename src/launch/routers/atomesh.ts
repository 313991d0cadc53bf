import { atom } from "../engines/atom.ts";
import { workerEndpoints } from "../placement.ts";
import type { Router } from "../router.ts";
import { type StaticRouter, submittedRouter } from "./static.ts";

const COMMAND: StaticRouter = {
  cmd: "atomesh launch",
  disaggregation: "--pd-disaggregation",
  endpoints: (worker, processes) => workerEndpoints(worker, { processes }, atom.port.flag),
};

export const atomesh: Router = {
  id: "atom",
  engines: ["atom"],
  program: COMMAND.cmd,
  recipe: {
    frontend: "atomesh",
    front: (plan) => ({ processes: [submittedRouter(COMMAND, plan, [["--backend", "atom"]])] }),
  },
};
