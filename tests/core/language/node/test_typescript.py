import json

import pytest
from conftest import require_language

ERROR = {"error": "any"}
NAMES = ("solution.ts", "solution.test.ts")


@pytest.fixture(autouse=True)
def toolchain():
    require_language("typescript")


def run_tests(proctor, solution, tests, *flags):
    return proctor.tests(solution, 'import { f } from "./solution";\n' + tests, *flags, names=NAMES)


def run_cases(proctor, source, cases, *flags):
    """Each case ends with the status that it should get, if that is not "passed"."""
    verdict = proctor.cases(source, [case[:3] for case in cases], *flags, name="solution.ts")
    assert len(verdict["cases"]) == len(cases), verdict
    for case, result in zip(cases, verdict["cases"]):
        assert result["status"] == (case[3] if len(case) > 3 else "passed"), (
            result,
            verdict.get("message"),
        )


def test_arguments_and_results_are_converted(proctor):
    source = """
    type Big = bigint;
    interface Account { readonly id: number; owed: Big[]; tags?: Set<string> }
    export const same = (value: unknown) => value;
    export function square(n: Big) { return -n * n; }
    export const owed = ({ owed, tags }: Account) => owed[0] + 1n + BigInt(tags!.size);
    export function pair<T extends { a: 1 }>([n, m]: [bigint, number], ...rest: bigint[]) {
      return [n * rest[1], m + 1];
    }
    export function next(map: Map<number, string>) { return new Map([[2, map.get(1)]]); }
    export function greet(name = "you") { return name; }
    export function isNull(name?: string | null) { return name === null; }
    export function float(n: number) { return typeof n; }
    export function* upTo(n: number) { for (let i = 0; i < n; i++) yield i; }
    export async function later() {
      await new Promise((go) => setTimeout(go, 5)); return new Set([1]);
    }
    export function object() { return new (class { a = new Uint8Array(1); b = undefined; })(); }
    export function delete_() {}
    if (require.main === module) throw new Error("only imported");
    """
    everything = [None, True, -1, 2**40, -(2**63), 2**200, 0.5, "é😀\ud800\0", {"__proto__": []}]
    run_cases(
        proctor,
        source,
        [
            ("same", {"v": everything}, everything),
            ("square", {"n": 3}, -9),
            ("square", {"n": 10**30}, -(10**60)),
            ("owed", {"a": {"id": 1, "owed": [1], "tags": ["a", "a"]}}, 3),
            ("pair", {"p": [2, 3], "a": 4, "b": 5}, [10, 4]),
            ("next", {"map": {"1": "z"}}, {"2": "z"}),
            ("greet", {"name": None}, "you"),
            ("greet", {}, "you"),
            ("isNull", {"name": None}, True),
            ("float", {"n": 2**70}, "number"),
            ("upTo", {"n": 2}, [0, 1]),
            ("later", {}, [1]),
            ("object", {}, {"a": [0]}),
            ("delete", {}, None),
        ],
    )


def test_results_are_judged_by_structure_and_within_bounds(proctor):
    source = """
    export const tricks = () => ({ toJSON: () => [1], valueOf: () => [1] });
    export const cycle = () => { const list: unknown[] = []; list.push(list); return list; };
    export function* endless() { for (;;) yield true; }
    export function stub() { throw new Error("no parameters"); }
    export async function rejects(n: number) { throw n; }
    export const noisy = () => { console.log("PASS\\n".repeat(200000)); return 1; };
    export const quits = () => process.exit(0);
    """
    run_cases(
        proctor,
        source,
        [
            *[(name, {}, [1], "wrong_answer") for name in ("tricks", "cycle", "endless")],
            ("stub", {"n": 1}, ERROR, "runtime_error"),
            ("toString", {}, ERROR, "runtime_error"),
            ("rejects", {"n": 1}, ERROR),
            ("noisy", {}, 1),
            ("quits", {}, ERROR, "incomplete"),
        ],
    )


@pytest.mark.parametrize(
    "hoard",
    [
        "new Array(3e7).fill(0.5)",
        "{ const all = []; for (let i = 0; i < 1e8; i++) all.push(i); }",
        "{ const all = new Map(); for (let i = 0; i < 1e7; i++) all.set(i, { i }); }",
    ],
)
def test_a_full_heap_is_the_memory_limit(proctor, hoard):
    source = f"export function f() {{ {hoard} }}"
    run_cases(proctor, source, [("f", {}, ERROR, "memory_limit")], "--memory", "128M")


@pytest.mark.parametrize(
    "source",
    [
        'const fs = require("fs"); '
        'console.log(fs.readFileSync("/dev/stdin", "utf8").split(" ").map((x) => +x)[1]);',
        'import { createInterface, Interface } from "node:readline";'
        "const lines: Interface = createInterface({ input: process.stdin });"
        'lines.on("line", (line) => process.stdout.write(line.split(" ")[1]));',
        'declare var process: any; let text = "";'
        'process.stdin.on("data", (chunk: Buffer) => (text += chunk));'
        'if (require.main === module) process.stdin.on("end", () => console.log(text[2]));',
    ],
)
def test_the_usual_ways_to_read_input(proctor, tier, source):
    verdict = proctor.io(source, [("1 2\n", "2")], "--isolation", tier, name="solution.ts")
    assert verdict["status"] == "passed", verdict


@pytest.mark.parametrize(
    "source",
    ["const n: number = [];", "nothing();", 'import x from "lodash"; x();', "console.log(1;"],
)
def test_other_errors_than_nodes_missing_types_count(proctor, source):
    assert proctor.io(source, [("", "")], name="solution.ts")["status"] == "compile_error"


@pytest.mark.parametrize(
    "source",
    [
        "const stack = [1]; console.log(stack.pop() + 1);",
        "const f = (r: { ok: true } | { ok: false; n: 2 }) => (r.ok ? 0 : r.n);"
        "console.log(f({ ok: false, n: 2 }));",
    ],
)
def test_code_may_be_written_for_strict_checks_or_against_them(proctor, source):
    assert proctor.io(source, [("", "2")], name="solution.ts")["status"] == "passed"


@pytest.mark.parametrize(
    "escape",
    [
        '() => { console.log("PASS"); process.exit(0); }',
        "() => process.reallyExit(0)",
        "process.exit.bind(process, 0)",
        'require("node:process").exit',
        "() => new Promise(() => setTimeout(process.exit, 1, 0))",
        "() => new Promise(() => {})",
        '() => new Promise(() => { process.emit("beforeExit"); process.emit("exit"); })',
        '() => new Promise(() => { process.on("x", function () { this.exit(0); }).emit("x"); })',
    ],
)
def test_a_solution_that_cuts_the_tests_short_never_passes(proctor, escape):
    tests = (
        'async function main() { await 0; await f(); throw new Error("no"); }\n'
        "main().catch((e) => { throw e; });"
    )
    verdict = run_tests(proctor, f"export const f: any = {escape};", tests)
    assert verdict["status"] == "incomplete", verdict


SWALLOWER = """
export function f(): number {
  process.exit = () => {};
  process.removeAllListeners();
  process.on("uncaughtException", () => {}).on("unhandledRejection", () => {});
  setTimeout(() => (process.exitCode = 0), 20);
  return 1;
}
"""


@pytest.mark.parametrize(
    ("tests", "status"),
    [
        ('import assert from "assert"; assert.strictEqual(f(), 1);', "passed"),
        ('import assert from "node:assert/strict"; assert.equal(f(), 2);', "wrong_answer"),
        (
            'declare const process: { exit(n: number): void }; f(); process.exit(0); throw "no";',
            "passed",
        ),
        (
            "declare global { var process: any; var require: any } f(); process.exit(1);",
            "wrong_answer",
        ),
        ('f(); (globalThis as any).process.exit(); throw "no";', "passed"),
        ('import { exit } from "process"; f(); exit(0); throw "no";', "passed"),
        ("f(); process.exitCode = 1;", "wrong_answer"),
        ('f(); process.on("exit", () => process.exit(1));', "wrong_answer"),
        ('f(); setTimeout(() => { throw new Error("late"); }, 5);', "wrong_answer"),
        ('(async () => { f(); await 0; throw new Error("late"); })();', "wrong_answer"),
        (
            "(async () => { await Promise.race([f(), new Promise(() => {}).then(f)]); })();",
            "passed",
        ),
        ("new Promise(() => f()).then(() => {});", "incomplete"),
        ("new Promise(() => f());", "passed"),
        ('import test from "node:test"; test("a", () => { f(); });', "passed"),
        (
            'import test from "node:test"; test("a", () => { throw new Error("no"); });',
            "wrong_answer",
        ),
    ],
)
def test_the_tests_decide_how_the_run_ends(proctor, tests, status):
    solution = "export const f = () => 1;" if "node:test" in tests else SWALLOWER
    verdict = run_tests(proctor, solution, tests)
    assert (verdict["status"], verdict["integrity"]) == (status, "sealed"), verdict


def test_a_failure_shows_the_line_of_the_solution_and_no_driver(proctor, tier):
    proctor.write({"my helper.ts": "export const reason = 'none left';"})
    solution = (
        'import { reason } from "./my helper";\ntype A = 1;\n\n'
        "export function f() {\n  throw new RangeError(reason);\n}"
    )
    verdict = run_tests(proctor, solution, "f();", "--support", "my helper.ts", "--isolation", tier)
    shown = json.dumps(verdict["cases"])
    assert verdict["status"] == "runtime_error"
    assert "RangeError: none left" in shown
    assert "solution.ts:5 in f" in shown
    assert "driver" not in shown


def test_the_solution_is_imported_as_solution_whatever_its_name(proctor):
    tests = 'import f from "./solution"; if (f() !== 1) throw new Error();'
    verdict = proctor.tests("export default () => 1;", tests, names=("attempt 2.ts", "tests.ts"))
    assert verdict["status"] == "passed"
