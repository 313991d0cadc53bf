import { LaneError } from "../../model/errors.ts";
import type { Engine } from "../engine.ts";
import { routersFor } from "../routers/index.ts";
import { atom } from "./atom.ts";
import { sglang } from "./sglang.ts";
import { tilert } from "./tilert.ts";
import { tokenspeed } from "./tokenspeed.ts";
import { trtllm } from "./trtllm.ts";
import { vllm } from "./vllm.ts";

export const ENGINES: Engine[] = [sglang, vllm, trtllm, atom, tokenspeed, tilert].map(withRouterPrograms);

function withRouterPrograms(engine: Engine): Engine {
  const programs = [...engine.programs];
  for (const { program } of routersFor(engine.id)) {
    if (!program) continue;
    // A router that is a subcommand of a worker's program must be matched before it.
    const parent = programs.findIndex(({ entry }) => program.startsWith(`${entry} `));
    programs.splice(parent < 0 ? programs.length : parent, 0, { entry: program, kind: "router" });
  }
  return { ...engine, programs };
}

export function engineFor(framework: string): Engine {
  const engine = ENGINES.find(({ frameworks }) => frameworks.includes(framework));
  if (engine) return engine;
  const known = ENGINES.flatMap(({ frameworks }) => frameworks).join(", ");
  throw new LaneError(`the framework ${framework} is not supported: its launcher is not modelled (known: ${known})`);
}

export function engineById(id: string): Engine {
  const engine = ENGINES.find((each) => each.id === id);
  if (engine) return engine;
  throw new LaneError(`the engine ${id} is not supported (known: ${ENGINES.map((each) => each.id).join(", ")})`);
}
