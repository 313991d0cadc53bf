import { compareText } from "../../model/collections.ts";
import type { Comment } from "../../sources/github/pulls.ts";

const COMMAND = /^(?:\/use[ \t]+(\d+)|\/reuse-sweep-run(?:[ \t]+(\d+))?)$/;
const TRUSTED_ASSOCIATIONS = ["OWNER", "MEMBER", "COLLABORATOR"];

interface UseCommand {
  comment: Comment;
  /** Absent for a bare `/reuse-sweep-run`, which means the latest successful sweep. */
  runId?: string;
}

/** Only upstream can ask who has write access. Its bot's verdict also vouches for members who are private. */
export function isAuthorised({ botVerdict, association }: Comment): boolean {
  return botVerdict === "accepted" || TRUSTED_ASSOCIATIONS.includes(association);
}

/** The last command of each comment that has one, oldest first. */
export function useCommandsIn(comments: Comment[]): UseCommand[] {
  return comments
    .toSorted((a, b) => compareText(a.createdAt, b.createdAt))
    .flatMap((comment) => {
      const matches = comment.body.split(/\r\n?|\n/).map((line) => COMMAND.exec(line.trim()));
      const last = matches.findLast((match) => match !== null);
      return last ? [{ comment, runId: last[1] ?? last[2] }] : [];
    });
}
