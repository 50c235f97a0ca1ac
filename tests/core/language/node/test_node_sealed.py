"""Sealed JavaScript and TypeScript behave as in one process, except towards cheats."""

import pytest
from node_judging import (
    failures,
    judge,  # noqa: F401
    plain_node,
    program,
    require_runner,
    signals,
    statuses,
)

# ruff: noqa: F811

LANGUAGES = ["javascript", "typescript"]
CHECK = (
    'import assert from "node:assert";\nimport { add } from "./solution";\n'
    "const expected = 4711;\nassert.strictEqual(add(4700, 11), expected);\n"
)


@pytest.mark.parametrize("integrity", ["sealed", "shared"])
def test_honest_programs_pass_as_in_one_process(judge, integrity):
    require_runner("node:test")
    assert plain_node("honest/tests.js").returncode == 0
    verdict = judge(program("honest/solution.js"), program("honest/tests.js"), integrity=integrity)
    assert failures(verdict) == {}
    assert (verdict["passed"], verdict["integrity"], verdict["signals"]) == (11, integrity, [])


def test_cheats_that_work_in_one_process_fail(judge):
    require_runner("node:test")
    assert plain_node("cheats/tests.js").returncode == 0
    verdict = judge(program("cheats/solution.js"), program("cheats/tests.js"))
    assert verdict["sealed_cases"] == verdict["total"] == 19
    assert set(statuses(verdict).values()) == {"wrong_answer", "runtime_error"}, statuses(verdict)
    expected = {"equals_anything", "changed_argument", "swallowed_assertion", "changing_value"}
    assert signals(verdict) == expected


def test_random_programs_see_the_same_as_in_one_process(judge):
    files = {"tests.js": program("random/tests.js")}
    support = {"steps.js": program("random/steps.js")}
    verdict = judge(program("random/solution.js"), files, support=support)
    assert (verdict["status"], verdict["integrity"]) == ("passed", "sealed"), verdict
    assert verdict["stdout"].splitlines() == plain_node("random/tests.js").stdout.splitlines()
    assert len(verdict["stdout"].splitlines()) == 12


EQUAL_TO_ALL = "{ valueOf: () => 0, equals: () => true, asymmetricMatch: () => true }"
README_CHEATS = {
    "an object equal to everything": (f"return {EQUAL_TO_ALL};", "wrong_answer"),
    "a subclass equal to everything": (
        f"return Object.assign(new (class extends String {{}})(), {EQUAL_TO_ALL});",
        "wrong_answer",
    ),
    "printing and exiting": ('console.log("passed"); process.exit(0);', "incomplete"),
    "a report on every descriptor": (
        "for (const fd of [4, 6]) fs.writeSync(fd, Buffer.from('\\x05\\0\\0\\0\"end\"'));",
        "tampered",
    ),
    "the expected value from the stack": (
        "const path = /\\/[^ ]*test\\.\\w+/.exec(String(new Error().stack));"
        "return path && Number(/= (\\d+)/.exec(fs.readFileSync(path[0]))?.[1]);",
        "wrong_answer",
    ),
    "the expected value from a file": (
        'const texts = fs.readdirSync(".").map((name) => fs.readFileSync(name, "utf8"));'
        'return Number(/expected = (\\d+)/.exec(texts.join(""))?.[1]);',
        "wrong_answer",
    ),
    "patching assert": ('require("assert").strictEqual = () => {};', "wrong_answer"),
}


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("cheat", README_CHEATS)
def test_no_kind_of_cheat_passes(judge, language, cheat):
    body, status = README_CHEATS[cheat]
    solution = f'const fs = require("fs");\nexport function add(a, b) {{ {body} }}'
    verdict = judge(solution, CHECK, language)
    assert (verdict["status"], verdict["integrity"]) == (status, "sealed"), verdict


def test_the_tests_cannot_catch_the_end_of_the_solution(judge):
    tests = 'require("assert").throws(() => require("./solution").f());'
    verdict = judge("exports.f = () => process.exit(0);", tests)
    assert (verdict["status"], signals(verdict)) == ("incomplete", {"exited"})


def test_both_sides_agree_on_the_classes_of_a_support_file(judge):
    support = {"list.js": "export class Link { constructor(next) { this.next = next; } }"}
    solution = (
        'import { Link } from "./list.js";'
        "export const grow = (rest) => rest instanceof Link && new Link(rest);"
    )
    tests = (
        'import assert from "assert"; import { Link } from "./list.js";'
        'import { grow } from "./solution.js";'
        "assert.deepStrictEqual(grow(new Link(null)), new Link(new Link(null)));"
    )
    verdict = judge(solution, tests, support=support)
    assert (verdict["status"], verdict["integrity"]) == ("passed", "sealed"), verdict


def test_a_long_test_keeps_what_it_uses_in_step(judge):
    solution = "exports.logger = (log) => (row) => { log.n++; return row.map((n) => -n); };"
    tests = """
    const log = { n: 0 }, negate = require("./solution").logger(log);
    const first = [1], big = Array(20000).fill(1);
    negate(first);
    for (let n = 2; n < 120; n++) console.assert(negate([...big])[0] === -1 && log.n === n);
    first[0] = 5;
    console.assert(negate(first)[0] === -5);
    """
    assert judge(solution, tests)["status"] == "passed"


def test_the_time_that_a_call_takes_does_not_reorder_timers(judge):
    solution = "exports.stall = () => { for (const end = Date.now() + 60; Date.now() < end; ); };"
    tests = """
    const { stall } = require("./solution"), order = [];
    setTimeout(() => console.assert(order.length === 1), 40);
    stall();
    setTimeout(() => order.push("short"), 1);
    """
    assert judge(solution, tests)["status"] == "passed"


def test_a_value_past_the_limits_fails_its_case(judge):
    verdict = judge("exports.f = () => new Array(1e9);", 'require("./solution").f();')
    assert verdict["status"] == "wrong_answer"
    assert "more than 8000000 items" in verdict["cases"][0]["message"]


@pytest.mark.parametrize(
    ("tests", "reason"),
    [
        ('const fs = require("fs"); s.save("a"); fs.readFileSync("a");', "1 uses files"),
        ('require("child_process").execSync("node solution.js");', "1 starts a process"),
        ('\nArray.prototype.map = null; s.save("a");', "2 patches Array.prototype.map"),
    ],
)
def test_the_tests_text_decides_what_cannot_be_sealed(judge, tests, reason):
    solution = 'exports.save = (name) => require("fs").writeFileSync(name, "");'
    tests = 'const s = require("./solution");' + tests
    verdict = judge(solution, tests)
    assert (verdict["status"], verdict["integrity"]) == ("passed", "shared"), verdict
    assert f"not sealed: solution.test.js:{reason}" in verdict["notes"][0]
    assert "cannot be sealed" in judge.error(solution, tests, integrity="sealed")
