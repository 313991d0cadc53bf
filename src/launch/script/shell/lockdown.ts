import { DefenseInDepthBox } from "just-bash";

let isLockedDown = false;

/**
 * Puts just-bash's guards on JavaScript globals in force for this whole thread, for good. By itself it would guard only
 * what a shell calls, and tracking that through every promise takes a third of the shell's time.
 */
export function lockDownThread(): void {
  // The shell returns and exits by throwing, and nobody reads those stacks.
  Error.stackTraceLimit = 0;
  const box = DefenseInDepthBox.getInstance(true);
  box.activate();
  // The method is private to just-bash, so the thread makes sure that replacing it still works.
  Object.defineProperty(box, "shouldBlock", { value: () => true });
  if (![() => new Function(""), () => process.env.PATH, () => setTimeout(() => {})].every(isBlocked)) {
    throw new Error("just-bash's guards on JavaScript globals are not in force");
  }
  isLockedDown = true;
}

/** Outside a locked-down thread, each shell has to bring its own guards. */
export function needsOwnGuards(): boolean {
  return !isLockedDown;
}

function isBlocked(attempt: () => unknown): boolean {
  try {
    attempt();
    return false;
  } catch {
    return true;
  }
}
