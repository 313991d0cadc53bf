export function anOutcome(overrides = {}) {
  const lists = {
    overlays: [],
    skipped: [],
    held: [],
    departures: [],
    unmeasuredPoints: [],
    newSettings: [],
    findings: [],
    checks: [],
    remarks: [],
  };
  return { gitOnly: false, ...lists, ...overrides };
}
