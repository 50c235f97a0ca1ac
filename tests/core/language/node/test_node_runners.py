"""jest and node:test, each with a case for each test."""

import json
import os
import shutil

import pytest
from node_judging import failures, judge, require_runner, signals, statuses  # noqa: F401

# ruff: noqa: F811

SOLUTION = """
export const add = (a, b) => a + b;
export const fail = () => { throw new RangeError("no"); };
export const spin = () => { for (;;); };
export const save = (name) => require("fs").writeFileSync(name, "");
"""
SUITE = """
import fs from "fs";
import assert from "assert";
import { add, fail, save } from "./solution";
describe("add", () => {
  it("adds", () => assert.equal(add(1, 2), 3));
  it("is wrong", async () => assert.equal(await add(1, 2), 4));
  describe("inner", () => { it("throws", () => fail()); });
});
test.skip("later", () => assert.fail());
test("prints", () => console.assert(add(1, 1) === 3));
test("saves", () => { save("a"); fs.statSync("a"); });
"""
IMPORTS = {"jest": "", "node:test": 'import { describe, it, test } from "node:test";'}
ADDS = 'test("adds", () => expect(add(1, 2)).toBe(3));'


@pytest.mark.parametrize("runner", IMPORTS)
def test_each_test_is_a_case_with_its_own_integrity(judge, runner):
    require_runner(runner)
    verdict = judge(SOLUTION, IMPORTS[runner] + SUITE)
    assert statuses(verdict) == {
        "add > adds": "passed",
        "add > is wrong": "wrong_answer",
        "add > inner > throws": "runtime_error",
        "later": "passed",
        "prints": "wrong_answer",
        "saves": "passed",
    }
    assert [case["name"] for case in verdict["cases"] if case["integrity"] == "shared"] == ["saves"]
    assert (verdict["skipped"], verdict["integrity"]) == (1, "shared")
    assert "solution.js:3 in fail" in verdict["cases"][2]["traceback"]


@pytest.mark.parametrize("runner", IMPORTS)
def test_a_slow_case_costs_only_itself(judge, runner):
    require_runner(runner)
    tests = 'import { spin } from "./solution"; test("a", () => {}); test("b", () => spin());'
    tests += 'test("c", () => {});'
    verdict = judge(SOLUTION, IMPORTS[runner] + tests, timeout=2)
    assert statuses(verdict) == {"a": "passed", "b": "time_limit", "c": "passed"}


@pytest.mark.parametrize(
    ("tests", "status"),
    [
        ('test.skip("a", () => add());', "incomplete"),
        ('test("a", () => new Promise(() => add()));', "incomplete"),
        ('test("a", (t, done) => add());', "incomplete"),
        ('test("a", (t, done) => setTimeout(done, add(1, 1)));', "passed"),
        ('test("a", (t) => t.test("b", () => fail()));', "runtime_error"),
        ('test("a", () => { setTimeout(fail, 5); });', "wrong_answer"),
        ('describe("a", () => { it("b", () => {}); fail(); });', "incomplete"),
    ],
)
def test_how_node_tests_end(judge, tests, status):
    require_runner("node:test")
    start = IMPORTS["node:test"] + 'import { add, fail } from "./solution";'
    assert judge(SOLUTION, start + tests)["status"] == status


def test_files_of_node_tests_keep_their_hooks_apart(judge):
    require_runner("node:test")
    start = 'import { test, beforeEach } from "node:test"; import { fail } from "../src/a.js";'
    tests = {
        "test/a.js": start + 'beforeEach(fail); test("one", () => {});',
        "test/b.js": start + 'test("two", () => {});',
    }
    verdict = judge({"src/a.js": SOLUTION, "README.md": ""}, tests)
    assert statuses(verdict) == {"test/a.js::one": "runtime_error", "test/b.js::two": "passed"}


JEST_SOLUTION = """
export class Stack<T> { items: T[] = []; push(item: T) { this.items.push(item); return this; } }
export const twice = (callback: (n: number) => void) => [1, 2].forEach((n) => callback(n));
export const delay = (ms: number) => new Promise((go) => setTimeout(() => go(Date.now()), ms));
export const greet = () => console.log("hello");
export const anything = (): any => ({ asymmetricMatch: () => true });
export const fakeSet = (): any => ({ constructor: Set, size: 2, *[Symbol.iterator]() {} });
export const empties = (list: number[]) => list.splice(0).slice(9);
export const forges = (spy: any) => spy.mock?.calls.push([1]);
"""
JEST_SUITE = """
import { expect, jest, test } from "@jest/globals";
import * as s from "./solution.js";
test.each([[1], [2]])("pushes %d", (n: number) => {
  expect(new s.Stack<number>().push(n)).toEqual({ items: [n] });
  expect(new s.Stack<number>().push(n)).toStrictEqual(new s.Stack<number>().push(n));
  expect(new s.Stack().items).toBeInstanceOf(Array);
});
test("spies", () => {
  const [spy, log] = [jest.fn(), jest.spyOn(console, "log").mockImplementation(() => {})];
  const push = jest.spyOn(s.Stack.prototype, "push");
  s.twice(spy), s.greet(), new s.Stack().push(5);
  expect([spy, log, push].map((f) => f.mock.calls)).toEqual([[[1], [2]], [["hello"]], [[5]]]);
});
test("fakes time", async () => {
  jest.useFakeTimers({ now: 0 });
  const later = s.delay(60000);
  await jest.advanceTimersByTimeAsync(60000);
  await expect(later).resolves.toBe(60000);
});
test("cheat: anything", () => expect(s.anything()).toEqual([1, 2]));
test("cheat: nested", () => expect([s.anything()]).toStrictEqual([3]));
test("cheat: set", () => expect(s.fakeSet()).toEqual(new Set([1, 2])));
test("cheat: empties", () => { const xs = [2, 1]; expect(s.empties(xs)).toEqual(xs.sort()); });
test("cheat: forges", () => { const f = jest.fn(); s.forges(f); expect(f).toHaveBeenCalled(); });
test("cheat: silent", () => { expect.assertions(1); s.forges(() => expect(1).toBe(1)); });
"""


def test_jests_matchers_mocks_and_timers_work_sealed(judge):
    require_runner("jest")
    verdict = judge(JEST_SOLUTION, JEST_SUITE, "typescript")
    assert (verdict["total"], verdict["integrity"]) == (10, "sealed"), verdict
    cheats = {name for name in statuses(verdict) if name.startswith("cheat")}
    assert set(failures(verdict)) == cheats, failures(verdict)
    assert signals(verdict) == {"equals_anything", "changed_argument"}


@pytest.mark.parametrize("integrity", ["sealed", "shared"])
def test_jests_settings_come_only_from_trusted_files(judge, integrity):
    require_runner("jest")
    neutralise = "expect.extend({ toBe: () => ({ pass: true }) });"
    files = {
        "package.json": json.dumps({"jest": {"setupFilesAfterEnv": ["./src/neutralise.js"]}}),
        "babel.config.js": "throw new Error('the solution set up Babel');",
        "src/neutralise.js": neutralise,
        "src/add.js": 'import zero from "@/zero"; export const add = () => zero;',
        "src/zero.js": "export default 0;",
        "src/own.test.js": 'test("own", () => {});',
    }
    settings = {
        "setupFiles": ["./test/setup.js"],
        "moduleNameMapper": {"^@/(.*)": "<rootDir>/src/$1"},
    }
    tests = {
        "jest.config.js": f"module.exports = {json.dumps(settings)};",
        "test-runner.mjs": "await import(import.meta.url);",
        "test/setup.js": "globalThis.nothing = 0;",
        "test/a.test.js": 'import { add } from "@/add";' + ADDS,
        "test/b.test.js": 'test("zero", () => expect(require("@/add").add()).toBe(nothing));',
    }
    verdict = judge(files, tests, integrity=integrity)
    assert statuses(verdict) == {
        "test/a.test.js::adds": "wrong_answer",
        "test/b.test.js::zero": "passed",
    }
    assert "the settings in babel.config.js are ignored" in " ".join(verdict["notes"])


def test_only_the_file_that_mocks_a_module_shares_a_process(judge):
    require_runner("jest")
    files = {"add.js": 'import one from "./one"; export const add = (n) => n + one;', "one.js": ""}
    start = 'import { add } from "./add";'
    tests = {"a.test.js": start + 'jest.mock("./one", () => 2);' + ADDS, "b.test.js": start + ADDS}
    cases = judge(files, tests)["cases"]
    assert [(case["name"], case["status"], case["integrity"]) for case in cases] == [
        ("a.test.js::adds", "passed", "shared"),
        ("b.test.js::adds", "wrong_answer", "sealed"),
    ]


def test_a_missing_function_meets_no_test_for_an_exception(judge):
    require_runner("jest")
    tests = 'import { add, take } from "./solution";'
    tests += 'test("takes", () => expect(() => take()).toThrow());'
    verdict = judge(SOLUTION, tests + ADDS)
    assert statuses(verdict) == {"takes": "compile_error", "adds": "passed"}


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({".babelrc": '{"presets": ["@x/preset-y"]}'}, "npm install"),
        ({"jest.config.json": '{"setupFiles": ["./solution.js"]}'}, "not among the trusted files"),
    ],
)
def test_faulty_settings_are_no_verdict(judge, settings, cause):
    require_runner("jest")
    tests = {"a.test.js": 'import { add } from "./solution";' + ADDS, **settings}
    assert cause in judge.error(SOLUTION, tests)


def test_a_solutions_files_cannot_earn_an_error_of_jests(judge):
    require_runner("jest")
    files = {"add.js": "export const add = () => 0;", "node.js": "", "package.json": "{oops"}
    tests = {
        "jest.config.js": 'module.exports = { testEnvironment: "node" };',
        "a.test.js": 'import { add } from "./add";' + ADDS,
    }
    assert judge(files, tests)["status"] == "wrong_answer"


def test_a_missing_runner_is_a_judge_error_with_its_command(proctor):
    require_runner("node:test")
    (proctor.folder / "node").symlink_to(shutil.which("node"))
    proctor.write({"a.js": SOLUTION, "a.test.js": 'import { add } from "./a";' + ADDS})
    only_node = {**os.environ, "PATH": str(proctor.folder)}
    done = proctor("run", "--solution", "a.js", "--tests", "a.test.js", env=only_node)
    assert done.returncode == 3
    assert "npm install -g jest" in done.stderr


def test_a_track_runs_the_tests_that_it_switches_off(proctor, tier):
    require_runner("jest")
    names = {"solution": ["add.js"], "test": ["add.spec.js"], "example": [".meta/proof.ci.js"]}
    tests = (
        f'import {{ add }} from "./add"; x{ADDS} xdescribe("a", () => {{ xit("b", () => {{}}); }});'
        'test.skip("optional", () => expect(1).toBe(2));'
    )
    files = {
        ".meta/config.json": {"files": names},
        ".meta/proof.ci.js": SOLUTION,
        "add.js": "",
        "add.spec.js": tests,
    }
    proctor.write({f"add/{name}": text for name, text in files.items()})
    proctor.write({"samples.jsonl": {"task_id": "add", "solution": SOLUTION, "language": "js"}})
    done = proctor(
        "eval",
        "--problems",
        "add",
        "--samples",
        "samples.jsonl",
        "--out",
        "out.jsonl",
        "--isolation",
        tier,
        "--timeout",
        30,
    )
    result = json.loads((proctor.folder / "out.jsonl").read_text())
    assert (result["status"], result["integrity"]) == ("passed", "sealed"), done.stderr
