import { expect, test } from "vitest";
import { flagReader } from "../../src/sources/engine-source.ts";
import { declaredFlags } from "../../src/sources/engine-source-flags.ts";
import { engineSource, mockHosts, SGLANG_FILE } from "../checks/mock-hosts.ts";

// The Python here is invented, in the forms that the engines use.
const PLAIN = { flagClasses: [], flexible: false };

test.each([
  ["literals", `parser.add_argument(\n  "--one",  # "--comment"\n  '-o', help="Not (--two"\n)`, ["--one", "-o"]],
  [
    "a negatable literal",
    `p.add_argument("--a", action=BooleanOptionalAction)\np.add_argument("--b")`,
    ["--a", "--no-a", "--b"],
  ],
  ["a deprecated literal", `p.add_argument("--old", action=Deprecated, new_flag="--new")`, ["--old"]],
  ["a removed literal", `p.add_argument("--gone", action=Deprecated, error_message=("Use --new."))`, []],
  ["a docstring", `"""\nclass Example:\n    size: A[int, "Help."]\np.add_argument("--x")\n"""`, []],
  ["annotated fields", `class Args:\n    page_size: A[int, "It's # help."] = 1\n    plain: int = 1`, ["--page-size"]],
  [
    "aliases and another name",
    `class Args(Base):\n    size: A[\n        int,\n        # Why.\n        Arg(\n            aliases=["--sz"],\n            cli_name="--length",\n        ),\n    ] = 1\n    next: A[int, "Help."]`,
    ["--length", "--sz", "--next"],
  ],
  ["fields that are no flags", `class Args:\n    a: A[int, Arg(no_cli=True)] = 1\n    b = Derived(fn="f")`, []],
  ["parameters", `def run(\n    size: A[int, "Help."],\n):\n    pass`, []],
])("flags from %s", (_, source, flags) => {
  expect(declaredFlags(source, PLAIN)).toEqual(flags);
});

test("in a flexible parser, listed classes declare flags and booleans have a negative", () => {
  const source = [
    'class WebFrontendArgs:\n    log_it: bool = False\n    """Help:\n    more: text"""\n    port: int = 1',
    "class EngineArgs:\n    cache: bool | None = None\n    hidden: bool = False",
    'group.add_argument("--cache", **kwargs["cache"])',
  ].join("\n");
  const flags = declaredFlags(source, { flagClasses: ["*FrontendArgs"], flexible: true });
  expect(flags.sort()).toEqual(["--cache", "--log-it", "--no-cache", "--no-log-it", "--port"]);
});

test("imported modules are read, and a part of the source proves nothing", async () => {
  const { files, http, pipeline } = await mockHosts();
  const read = () => flagReader(http)(pipeline.images.engines.sglang, "aaaaaaa");
  files[`aaaaaaa/${SGLANG_FILE}`] = 'parser.add_argument("--port")';
  expect(await read()).toHaveProperty("reason");
  files[`aaaaaaa/${SGLANG_FILE}`] =
    `from sglang.srt.arg_groups.fields.memory import (\n    Memory,\n)\n${engineSource()}`;
  expect(await read()).toHaveProperty("reason");
  files["aaaaaaa/python/sglang/srt/arg_groups/fields/memory.py"] = 'class Memory:\n    page_size: A[int, "Help."] = 1';
  expect((await read()).value).toContain("--page-size");
});
