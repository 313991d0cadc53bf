// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the strings are bash
import { execFileSync } from "node:child_process";
import { describe, expect, it } from "vitest";
import { EMULATED } from "../../../src/launch/script/shell/prelude.ts";
import { tempFolder } from "../../support/temp.ts";
import { aRow, flagOf, LIBRARY, render, SERVE, workerOf } from "./support.ts";

// Each snippet, written for this test, fills the array `out`. Real bash says what it should hold.
const SNIPPETS = {
  "k=v in an array": 'out=(a k=v j+=w "q"=1); out+=(z=1)',
  "a guarded array": 'set -u; a=(1 "2 3"); e=(); out=(${a[@]+"${a[@]}"} "${e[@]+"${e[@]}"}" "${a[@]:+${a[@]}}")',
  "a local array":
    'f() { local -a q=("$@") r=(x "y z"); local n=1 s=("${q[@]}"); out=("${s[@]}" "${r[@]}" $n); }; f 1 "2 3"',
  "wide shifts": "n=3; out=($((1 << 40)) $((n << 30 + 2)) $((2 ** 41 >> n)) $(( (1 << 4) + 1 )))",
  "nested brackets": "n=3; out=($(( ((n+1)*2+63)/64*64 )) $((2*((n+1)*(2+n)))))",
  divisions:
    'n=7; x="n + 1"; out=($((2861022 * 1048576 * 80 / 100 / 10**9)) $((-n / 2)) $((((n+1)*2) % 5)) $(($x / 2)))',
  "a large number from awk": `out=($(awk 'BEGIN { printf "%.0f", 1199 * 1024 ^ 3 }'))`,
  "arithmetic that looks like a command":
    "n=7; out=(); t() { out+=($?); }; (( !n )); t; (( ! n && 1 )); t; (( n - 7 )); t; (( n /2 )); t; ((n++)); t",
  "a computed command": 'c=(printf "%s-" a "b c"); w="echo x y"; out=("$("${c[@]}")" "$($w)")',
  "set -e in a tested function": "set -e; f() { false; out=(went on); }; f || out=(failed)",
  "set -e in a substitution": "set -e; out=($(false; echo kept))",
  "the status of a tested command": "f() { return 3; }; f || out=($?)",
  "a background job": "out=(a); { out=(b); } & wait",
  "backticks and eval": "x=`echo a b`; eval 'out=($x k=v)'",
  "a here-document in a substitution": 'out=("$(cat <<EOF\n{"a": $((1 + 1)), "b": ")"}\nEOF\n)")',
  "process substitution": "mapfile -t out < <(seq 2 2 6 | sort -r)",
  "runs of literals": "out=(a b 1.5 x:y # note\n c \\\n d 1..3 e); set -- p q; out+=($2 $(echo r s t))",
  "runs with variables": `e=; s="a  b"; j='{"x":[1,2],"y":"*"}'; g="*"; out=(x "$e" "$s" "\${j}" "$g" "$e" "$unset"); out+=("$e" "$e")`,
  tests: `t() { out+=($?); }; e=; w=none; n=7; m=-2; g="*"; c=$(printf "a\\nb\\n" | wc -l); out=()
    [ "$e" -le 9 ] || out+=(empty); [ "$w" -le 9 ] || out+=(word); [ "$n" -gt "$m" ]; t; [ "$c" -eq 2 ]; t
    [ "$w" = "$g" ]; t; [ "\${e:-x}" != x ]; t; [ -z "$e" ]; t; [ -n "$e" ]; t; [ 5 -ne "$n" ]; t`,
  "odd numbers":
    'out=(); for n in 04 08 " 8" "8 " 010 +3 -1 0.5 1x 0x1 1+1 ""; do [ "$n" -lt 9 ] && out+=(y) || out+=(n); done',
  "a tilde in a value": 't="~"; u="~/x"; out=(a "$t" "$u" b)',
  "joined exports":
    'export A=1\n# note\nexport B=2\nexport C="$A$B"\nif true; then echo x; export A=3; export B=4; fi; out=($A $B $C)',
  "an echo with an effect": 'echo "${A:=1}" $((B = 2)) >/dev/null; printf -v C 3; out=($A $B $C)',
  "a case pattern": 'case "x y" in x\\ *|z) out=(hit);; *) out=(miss);; esac',
};

// Each runs beside the folder `d` and the file `f`, which holds the lines "a 1", "b 2" and "b 2".
const USES = {
  awk: "awk '{ n += $2 } END { print n }' f",
  base64: "base64 f",
  basename: "basename d/x.sh .sh",
  cat: "cat f",
  chmod: "chmod 600 f; stat -c %a f",
  comm: "echo 'b 2' > g; comm -12 f g",
  cp: "cp f g; cat g",
  cut: "cut -d ' ' -f 2 f",
  diff: "cp f g; diff f g && echo same",
  dirname: "dirname d/x",
  echo: "echo a b",
  egrep: "egrep 'a|c' f",
  expr: "expr 2 + 3",
  fgrep: "fgrep a f",
  find: "touch d/x; find d -type f",
  grep: "grep -c b f",
  head: "head -n 1 f",
  jq: `echo '{"a": [1, 2]}' | jq -c '.a | add'`,
  ln: "ln -s f g; cat g",
  ls: "ls",
  md5sum: "md5sum f",
  mkdir: "mkdir d/e; ls d",
  mv: "mv f d/g; cat d/g",
  paste: "paste -sd , f",
  printf: "printf '%03d' 7",
  pwd: 'cd d; basename "$(pwd)"',
  readlink: "ln -s f g; readlink g",
  rev: "rev f",
  rm: "rm f; ls",
  rmdir: "rmdir d; ls",
  sed: "sed 's/b/c/' f",
  seq: "seq -s , 3",
  sha1sum: "sha1sum f",
  sha256sum: "sha256sum f",
  sort: "sort -r f",
  stat: "stat -c %s f",
  tac: "tac f",
  tail: "tail -n 1 f",
  tee: "echo x | tee g; cat g",
  touch: "touch g; ls",
  tr: "tr a-b A-B < f",
  uniq: "uniq f",
  wc: "wc -l < f",
};

describe("the sandboxed shell", () => {
  // The worker bundles these commands alone, and its thread may load no module.
  it.each(EMULATED)("has a %s that agrees with the real one", async (name) => {
    const snippet = `mkdir -p box/d; cd box; printf 'a 1\\nb 2\\nb 2\\n' > f; out=$(${USES[name]})`;
    const printed = execFileSync("bash", ["-ec", `${snippet}; printf %s "$out"`], { cwd: tempFolder() });
    expect(flagOf(await workerOf(`${snippet}\n${SERVE} --out "$out" &`), "--out")).toBe(String(printed));
  });

  it.each(Object.entries(SNIPPETS))("agrees with bash on %s", async (_, snippet) => {
    const printed = execFileSync("bash", ["-c", `{ ${snippet}\n} >/dev/null\nprintf '%s\\0' "\${out[@]}"`], {
      encoding: "utf8",
      stdio: "pipe",
    });
    const { args } = await workerOf(`${snippet}\n${SERVE} --out "\${out[@]}" &`);
    expect(args.at(-1)).toEqual(["--out", ...printed.split("\0").slice(0, -1)]);
  });

  it("keeps a substitution's exports within it", async () => {
    const { env } = await workerOf(`export A=1; x=$(unset A; export B=1); B=2\n${SERVE} &`);
    expect(env).toEqual({ A: "1" });
  });

  it.each([
    ["n=$((1 | 2))", /bit operator \|/],
    ["n=$RANDOM", /uses RANDOM/],
    ["n=$((2 ** 60))", /beyond 2\^53/],
    ["n=$((3000000000 * 3000000001 % 1000))", /beyond 2\^53/],
    ["n=$((1 / 0))", /division by 0/],
    ["v=abc; n=${v/b/[&]}", /& or a backslash/],
    ['v=(a b); n="${v[@]/#/-}"', /each word of a list/],
    ['f() { local v="(x y)"; n=$v; }; f', /local with a text in brackets/],
    ["v=$(printf %03d 10); n=$((v + 1))", /leading zero/],
    ["export n=a; export n+=b", /export with \+=/],
    ["v=1; n=$(cat <<EOF\n${v+'q'}\nEOF\n)", /quoted default in a here-document/],
    ["v=$(nvcc); v=${v##* }; n=0; [[ $v =~ ^[0-9]+\\.([0-9]+) ]] && n=${BASH_REMATCH[1]}", /--n depends on/],
    ["n=$(dirname a//b)", /it runs `dirname/],
    ["n=$(seq 3 | grep -o -A1 1)", /--n depends on `grep/],
    ["n=$(printf %x -1)", /it runs `printf/],
    ['v=$(rocminfo); v=${v:0:3}; n=1; echo "$v" | grep -q gfx && n=2', /--n depends on/],
    [`n=$(echo '"' | sed 's/"/\\\\"/')`, /--n depends on `sed/],
    ["n=$(dirname /)", /it runs `dirname \/`/],
    ["n=$(basename -s .sh a.sh b.sh)", /it runs `basename -s/],
    ["n=$(seq 3 | grep -c -m1 .)", /--n depends on `grep/],
    ["n=$(awk 'BEGIN { print 1199 * 1024 ^ 3 }')", /--n depends on `awk/],
    [`n=$(echo 10 | awk '{ print ($1 < "9") }')`, /--n depends on `awk/],
    ["n=1; if (( $(nproc) == 96 )); then n=2; fi", /--n depends on a value from the host/],
    ["f() { (( $(nproc) == 96 )); }; n=1; f && n=2", /--n depends on a value from the host/],
    ["v=$(nproc); n=0; while (( n < v && n < 200 )); do n=$((n + 64)); done", /--n depends on `nproc`/],
    ["n=1; case $(rocminfo || echo none) in gfx950) n=2;; esac", /--n depends on `rocminfo`/],
    ["sleep 1 & n=$!", /--n depends on/],
    ["f() { local -u v=a; n=$v; }; f", /uses local -u/],
    ["v=$(rocminfo); n=${v//[^a-z]/}", /--n depends on `rocminfo`/],
    ["v=$(nproc); a=(x y z); n=${a[v % 3]}", /--n depends on `nproc`/],
  ])("refuses %s", async (line, reason) => {
    await expect(render(`${line}\n${SERVE} --n $n &`)).rejects.toThrow(reason);
  });

  it("does not refuse a construct that is never reached", async () => {
    expect((await workerOf(`if false; then n=$RANDOM; fi\n${SERVE} &`)).gpus).toBe(4);
  });

  it("finds a library's functions, however they are named", async () => {
    const files = {
      [LIBRARY]:
        'HERE=$(dirname "${BASH_SOURCE[0]}")\nsize_of_b() { echo 2; }\nlate() { echo 3; }\ninner() { echo 1; }\nouter() { inner; }\n',
      "benchmarks/more.sh": "LATE=$(late)",
    };
    const body = `source ${LIBRARY}; source "$HERE/more.sh"; k=b\n${SERVE} --n "$(outer)$(size_of_$k)$LATE" &`;
    expect(flagOf(await workerOf(body, { files }), "--n")).toBe("123");
  });
});

describe("the points of a row", () => {
  const lane = { rows: [aRow({ concs: [1, 2, 3] })] };
  const flags = (points) => points.map(({ launch }) => flagOf(launch.processes[0], "--n"));

  it("share nothing that one of them changes", async () => {
    const points = await render(
      `echo head > kept; list=(a); f() { echo old; }
      n="$CONC $(cat kept) $(ls | grep -c new) \${list[*]} $(f) \${SEEN:-no}"
      ${SERVE} --n "$n" &
      echo tail >> kept; touch new; list+=(b); f() { echo new; }; export SEEN=yes; rm kept`,
      { lane },
    );
    expect(flags(points)).toEqual([1, 2, 3].map((conc) => `${conc} head 0 a old no`));
    expect(points.map(({ launch }) => launch.processes.length)).toEqual([1, 1, 1]);
  });

  it("each see their concurrency in a sourced file", async () => {
    const files = { [LIBRARY]: "if (( CONC > 1 )); then N=many; else N=one; fi" };
    expect(flags(await render(`source ${LIBRARY}\n${SERVE} --n $N &`, { lane, files }))).toEqual([
      "one",
      "many",
      "many",
    ]);
  });

  it("each see their concurrency under a computed name", async () => {
    const body = `name=CON; name=\${name}C; n=\${!name}\n${SERVE} --n $n &`;
    expect(flags(await render(body, { lane }))).toEqual(["1", "2", "3"]);
  });

  it("fail with the reason of the one that failed", async () => {
    const body = `set -e\n[ $CONC != 2 ]\n${SERVE} &`;
    await expect(render(body, { lane })).rejects.toThrow(/concurrency 2: it ends with status 1/);
  });
});
