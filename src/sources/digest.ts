import { createHash } from "node:crypto";

/** The SHA-256 of a text, or of any other value's JSON. */
export function digestOf(value: unknown): string {
  return createHash("sha256")
    .update(typeof value === "string" ? value : JSON.stringify(value))
    .digest("hex");
}
