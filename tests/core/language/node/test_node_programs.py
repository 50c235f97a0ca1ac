"""Test programs as models write them: with a harness of their own, or Node's types."""

import pytest
from node_judging import failures, judge, require_runner  # noqa: F401

# ruff: noqa: F811

OWN_HARNESS = """
const { add } = require("./solution");
function test(name, body) {
  try { body(); console.log("ok", name); } catch (error) { console.error("FAIL", name); }
}
test("adds", () => require("assert").equal(add(1, 2), 3));
"""
ONLY_PRINTS = 'console.log(require("./solution").add(1, 2) === 3 ? "PASS" : "FAIL");'


@pytest.mark.parametrize("integrity", ["sealed", "shared"])
@pytest.mark.parametrize("tests", [OWN_HARNESS, ONLY_PRINTS])
@pytest.mark.parametrize(("sign", "status"), [("+", "passed"), ("-", "wrong_answer")])
def test_a_printed_failure_counts(judge, tests, integrity, sign, status):
    verdict = judge(f"exports.add = (a, b) => a {sign} b;", tests, integrity=integrity)
    assert verdict["status"] == status


def test_a_comparison_with_a_url_runs_shared(judge):
    tests = 'require("assert").deepStrictEqual(require("./solution").home, new URL("a://b"));'
    verdict = judge('exports.home = new URL("a://b");', tests)
    assert (verdict["status"], verdict["integrity"]) == ("passed", "shared")


def test_typescript_that_needs_more_than_the_usual_settings(judge):
    require_runner("jest")
    solution = """
    import { EventEmitter } from "events";
    function more(target: object, key: string, member: PropertyDescriptor) {
      const original = member.value;
      member.value = () => original() + 1;
    }
    export class Bus extends EventEmitter { @more stops() { return 1; } }
    export const enum Way { Up = 1 }
    export const parse = (): { ok: true } | { ok: false; why: string } => ({ ok: false, why: "" });
    export const method = (request: Request) => request.method;
    """
    tests = """
    import assert from "node:assert";
    import { Bus, Way, parse } from "./solution";
    test("all", () => {
      const parsed = parse();
      assert(!parsed.ok);
      const bus = new Bus();
      expect([parsed.why, Way.Up, bus.stops(), bus.emit("x")]).toEqual(["", 1, 2, false]);
    });
    """
    verdict = judge(solution, tests, "typescript")
    assert verdict["status"] == "passed", (verdict["message"], failures(verdict))
    wrong = judge(solution + "const n: number = 'n';", tests, "typescript")
    assert wrong["status"] == "compile_error"
