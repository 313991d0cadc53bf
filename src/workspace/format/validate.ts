import type * as z from "zod";
import { pageFileSchema } from "../../model/data-file.ts";
import { pageSchema } from "../../model/page.ts";
import type { EditedPage } from "../read-pages.ts";
import { damaged } from "./json-file.ts";

/** Gives the value itself, with any fields that a later version of the tool added. */
export function validated<Schema extends z.ZodType>(schema: Schema, value: unknown, file: string): z.infer<Schema> {
  const issue = schema.safeParse(value).error?.issues[0];
  if (issue) throw damaged(file, `at ${issue.path.join(".") || "the top"}, ${issue.message}`);
  return value as z.infer<Schema>;
}

export function validateEditedPage({ file, json, decode }: EditedPage): void {
  validated(pageFileSchema, json, file);
  validated(pageSchema, decode(), file);
}
