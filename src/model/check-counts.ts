import type { CheckResult } from "./outcome.ts";

/** In the unit of `passed` and `failed`: one lane or image can stand for many points. */
export function uncheckedCount(unchecked: CheckResult["unchecked"]): number {
  return unchecked.reduce((sum, { count = 1 }) => sum + count, 0);
}
