/** The body is a subshell, so that one step's variables never reach another. A here-document keeps its margin. */
export function shellFunction(id: string, body: string[]): string[] {
  return [`${functionName(id)}() (`, ...indented(body), ")"];
}

/** A step that runs in the script's own process, where the signals that stop the script arrive. */
export function mainFunction(id: string, body: string[]): string[] {
  return [`${functionName(id)}() {`, ...indented(body), "}"];
}

export function functionName(id: string): string {
  return `step_${id.replaceAll("-", "_")}`;
}

function indented(lines: string[]): string[] {
  return lines.map((line) => `  ${line}`);
}

/** Runs the branch that the script's first argument names. */
export function dispatchLines(branches: [name: string, command: string][], hint: string, fallback = ""): string[] {
  return [
    `case "\${1:-${fallback}}" in`,
    ...branches.map(([name, command]) => `  ${name}) ${command} ;;`),
    `  *) echo "Nothing was started. ${hint}" >&2; false ;;`,
    "esac",
  ];
}
