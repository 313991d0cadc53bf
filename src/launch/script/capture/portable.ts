import { posix } from "node:path";
import { LaneError } from "../../../model/errors.ts";
import type { Arg, LaunchFile } from "../../../model/launch.ts";
import type { Env } from "../job.ts";
import { isWithin, WORKSPACE } from "../shell/file-system.ts";
import type { Call } from "../shell/run.ts";
import type { Captured } from "./captured.ts";
import { PATH_IN_TEXT } from "./named-files.ts";

const LOCAL_ADDRESS = /\b(?:localhost|127\.0\.0\.1|0\.0\.0\.0):(\d+)\b/g;
const CONFIG_FILE = /\.(?:ya?ml|jinja|toml|conf|py)$|config\w*\.json$/;

/** Rewrites the values of one launch so that they name nothing of upstream's host, and collects the files they name. */
export class Portable {
  private readonly captured: Captured;
  private readonly ports: Map<string, string>;
  /** Where the script keeps the lane's checkpoint, even if only the host could say. */
  private readonly modelPaths: (string | undefined)[];
  private readonly shipped = new Map<string, { path: string; content: string }>();

  constructor(captured: Captured, ports: Map<string, string>, workerEnv: Env) {
    this.captured = captured;
    this.ports = ports;
    this.modelPaths = [workerEnv.MODEL_PATH].filter((path) => !/^[\w.-]+\/[\w.-]+$/.test(path ?? ""));
  }

  files(): LaunchFile[] {
    return [...this.shipped].map(([name, { content }]) => ({ name, content }));
  }

  arg([flag, ...values]: Arg, call: Call): Arg {
    return [flag, ...values.map((value) => this.setting(flag, value, call))];
  }

  setting(name: string, value: string, call: Call): string {
    return /(model|tokenizer)([-_](path|name))?$/i.test(name) ? this.model(value, call) : this.text(value, call);
  }

  /** A value that may name the checkpoint. */
  model(value: string, call: Call): string {
    return this.modelPaths.includes(value) ? this.captured.job.checkpoint : this.text(value, call);
  }

  text(value: string, call: Call): string {
    return value
      .replace(PATH_IN_TEXT, (written) => this.path(written, call))
      .replace(LOCAL_ADDRESS, (address, port) =>
        this.ports.has(port) ? `127.0.0.1:${this.ports.get(port)}` : address,
      );
  }

  private path(written: string, call: Call): string {
    const path = posix.resolve(call.cwd, written);
    for (const [folder, id] of this.captured.trace.checkpoints) {
      if (path === folder) return id;
      if (!isWithin(folder, path)) continue;
      return (id === this.captured.job.checkpoint ? "$MODEL_DIR" : "$DRAFT_MODEL_DIR") + path.slice(folder.length);
    }
    if (call.files?.has(path)) return this.ship(path, call);
    const modules = [...(call.files?.keys() ?? [])].filter(
      (file) => file.endsWith(".py") && posix.dirname(file) === path,
    );
    for (const file of modules) this.ship(file, call);
    if (modules.length > 0) return ".";
    if (!isWithin(WORKSPACE, path) && !isWithin(this.captured.start.root, path)) return written;
    if (call.kind && CONFIG_FILE.test(path)) {
      throw new LaneError(
        `it hands a process ${posix.basename(path)}, which neither upstream holds nor the shell writes`,
      );
    }
    return path === WORKSPACE || path === this.captured.start.root ? "." : posix.basename(path);
  }

  private ship(path: string, call: Call): string {
    const name = posix.basename(path);
    const earlier = this.shipped.get(name);
    if (earlier && earlier.path !== path) throw new LaneError(`it uses two files that are both named ${name}`);
    if (earlier) return name;
    const file = { path, content: call.files?.get(path) ?? "" };
    this.shipped.set(name, file);
    if (/\.(ya?ml|json|toml|conf)$/.test(name) || !name.includes(".")) file.content = this.text(file.content, call);
    return name;
  }
}
