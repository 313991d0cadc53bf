import { describe, expect, it } from "vitest";
import { failure, success } from "../../src/model/result.ts";
import { fateOf } from "../../src/sync/decide.ts";

// Each version is told by the commit of its only point.
const version = (commit) => ({ pins: [{ origin: { commit } }], lane: { key: "heron", modelPrefix: "heron" } });
const recorded = (commit, record = {}) => ({
  record: { key: "heron", use: "shown", points: version(commit).pins, ...record },
  version: version(commit),
});

const main = success(version("main"));
const [down, unreadable, unmeasured] = ["unavailable", "unrenderable", "unmeasured"].map((kind) =>
  failure("why", kind),
);
const taken = { pr: 7, version: success(version("overlay")) };
const broken = { pr: 7, version: unreadable };
const wasOnMain = { shownBefore: recorded("old main"), mainBefore: recorded("old main") };
const wasOverlaid = { shownBefore: recorded("old overlay", { overlay: 7 }) };
const wasCovered = { ...wasOverlaid, mainBefore: recorded("old main", { use: "last-resort" }) };
const commitIsGone = (kept) => {
  const lane = { record: { ...recorded("old main").record, kept } };
  return { shownBefore: lane, mainBefore: lane };
};

describe("a lane's fate", () => {
  it.each([
    ["measured on main", { main, ...wasOnMain }, {}, "shown", "main"],
    ["never measured", { main: unmeasured }, {}, "skipped"],
    ["no longer measured", { main: unmeasured, ...wasOnMain }, {}, "skipped"],
    ["new, and unreadable", { main: unreadable }, {}, "skipped"],
    ["no longer readable", { main: unreadable, ...wasOnMain }, {}, "held", "old main"],
    ["in an outage", { main: down, ...wasOnMain }, {}, "held", "old main"],
    ["in an outage, with only its data left", { main: down, ...commitIsGone({}) }, {}, "held", "old main"],
    ["in an outage, with nothing left", { main: down, ...commitIsGone(undefined) }, {}, "skipped"],
    ["taken by an overlay", { main }, { taken }, "overlaid", "overlay"],
    ["added by an overlay", {}, { taken }, "overlaid", "overlay"],
    ["retired by an overlay", { main, ...wasOnMain }, { isRetired: true }, "absent"],
    ["broken by a new overlay", { main }, { taken: broken }, "held", "main"],
    ["broken by a push to its overlay", { main, ...wasCovered }, { taken: broken }, "held", "old overlay"],
    ["added by an overlay that is unreadable", {}, { taken: broken }, "skipped"],
    ["left by its overlay", { main, ...wasCovered }, {}, "shown", "main"],
    ["left by its overlay in an outage", { main: down, ...wasCovered }, { hasLostOverlay: true }, "held", "old main"],
    [
      "left by its overlay, and unreadable on main",
      { main: unreadable, ...wasOverlaid },
      { hasLostOverlay: true },
      "skipped",
    ],
    ["passed to a broken overlay", wasOverlaid, { taken: { ...broken, pr: 8 }, hasLostOverlay: true }, "skipped"],
    ["retuned on main under a broken overlay", { main, ...wasOnMain }, { taken: broken }, "held", "main"],
    ["left by the overlay that added it", wasOverlaid, {}, "absent"],
    ["merged in an outage", { main: down, ...wasCovered }, {}, "held", "old overlay"],
    ["deleted from a live page", wasOnMain, {}, "absent"],
    ["deleted with its page", wasOnMain, { isFrozen: true }, "frozen", "old main"],
    ["frozen, with only its data left", commitIsGone({}), { isFrozen: true }, "frozen", "old main"],
    ["out of scope, and shown before", { inScope: false, main, ...wasOnMain }, { taken }, "shown", "old main"],
    ["out of scope, and new", { inScope: false, main }, {}, "donor", "main"],
    ["out of scope, and not read", { inScope: false }, {}, "absent"],
  ])("%s", (_, versions, circumstances, fate, commit = undefined) => {
    const decided = fateOf({ key: "heron", inScope: true, ...versions }, circumstances);
    expect([decided.fate, decided.lane?.record.points[0].origin.commit]).toEqual([fate, commit]);
    expect(decided.lane?.record.held !== undefined).toBe(fate === "held");
  });
});
