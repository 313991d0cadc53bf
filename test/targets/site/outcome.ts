export function anOutcome(overrides = {}) {
  const lists = {
    overlays: [],
    skipped: [],
    unmeasuredPoints: [],
    newSettings: [],
    findings: [],
    checks: [],
    remarks: [],
  };
  return { gitOnly: false, ...lists, ...overrides };
}
