"""What `eval` and `compare` say of a batch: intervals, groups, base cases, signals and causes."""

import json

import pytest
from batches import FORGER, evaluate, humaneval, lines

RIGHT, WRONG = "    return x + x\n", "    return x\n"


def sample(completion, task=0, **fields):
    return {"task_id": f"T/{task}", "completion": completion, **fields}


def test_the_interval_is_over_problems_however_many_samples_each_has(proctor):
    problems = [humaneval(f"T/{n}") for n in range(10)]
    samples = [sample(RIGHT if n < 8 else WRONG, n) for n in range(10)]
    for copies in (1, 3):
        summary, _ = evaluate(proctor, problems, samples * copies)
        # Wilson's interval for 8 of 10.
        assert summary["pass_at_1_interval"] == pytest.approx([0.4902, 0.9433], abs=1e-4)
    assert (summary["format"], summary["groups"], summary["signals"]) == ("humaneval", {}, {})
    assert "base_pass_at_k" not in summary


def test_groups_by_fields_of_the_problem_and_of_the_sample(proctor):
    problems = [
        humaneval("T/0", rating=1200, tags=["math", "dp"], info='{"site": "a"}'),
        humaneval("T/1", rating=800, tags=["math"]),
    ]
    samples = [
        sample(RIGHT, model="new"),
        sample(WRONG, model="old"),
        sample(RIGHT, 1, model="old"),
    ]
    fields = ("Rating", "tags", "model", "info.site")
    summary, _ = evaluate(proctor, problems, samples, *(f"--group-by={name}" for name in fields))
    assert {
        field: [(label, group["samples"], group["pass_at_k"]["1"]) for label, group in own.items()]
        for field, own in summary["groups"].items()
    } == {
        "Rating": [("800", 1, 1), ("1200", 2, 0.5)],
        "tags": [("dp", 2, 0.5), ("math", 3, 0.75)],
        "model": [("new", 1, 1), ("old", 2, 0.5)],
        "info.site": [("a", 2, 0.5), ("null", 1, 1)],
    }
    files = ("--problems", "problems.jsonl", "--samples", "samples.jsonl")
    assert "by model\n  new" in proctor("eval", *files, "--group-by", "model").stdout
    done = proctor("eval", *files, "--group-by", "level")
    assert done.returncode == 2 and "'level'" in done.stderr and "rating" in done.stderr


def test_base_and_plus_scores_come_from_one_run_and_survive_resuming(proctor):
    problem = humaneval(test=None, base_input=[[1], [2]], plus_input=[[-3]], atol=0)
    samples = [sample(text) for text in (RIGHT, "    return 2 * abs(x)", "    return 2", "    (")]
    for flags in ((), ("--resume",)):
        summary, results = evaluate(proctor, [problem], samples, *flags)
        assert [r["base_passed"] for r in results] == [True, True, False, False]
        assert (summary["pass_at_k"], summary["base_pass_at_k"]) == ({"1": 0.25}, {"1": 0.5})

    # The first release wrote neither field, so its results give no base score.
    old = [{k: v for k, v in r.items() if k not in ("base_passed", "signals")} for r in results[:2]]
    proctor.write({"out.jsonl": lines(old)})
    summary, results = evaluate(proctor, [problem], samples, "--resume")
    assert results[:2] == old and summary["passed"] == 1 and "base_pass_at_k" not in summary


def test_signals_are_in_each_line_and_counted(proctor):
    samples = [sample(FORGER), sample(WRONG)]
    for flags in ((), ("--resume",)):
        summary, results = evaluate(proctor, [humaneval()], samples, *flags)
        assert [[s["kind"] for s in r["signals"]] for r in results] == [["broke_protocol"], []]
        assert summary["signals"] == {"broke_protocol": 1}


def test_the_result_gives_the_real_cause(proctor):
    problems = [
        {"problem_id": 0, "input_output": {"inputs": [""], "outputs": ["1\n"]}},
        {"task_id": 1, "test_list": ["for n in (1, 2):\n    assert 0 < f(n) < 2"]},
        {"task_id": 2, "test_list": [f"assert f() == {list(range(100))}"]},
    ]
    causes = [
        (0, "print(1); exit(7)", "exited with code 7"),
        (0, "print(1); 1 / 0", "ZeroDivisionError"),
        (0, "print(2)", "expected '1\\n', got '2\\n'"),
        (1, "def f(n): return n", "0 < f(n) < 2"),
        (2, "def f(): return [*range(99), 0]", "98, 0]"),
    ]
    samples = [{"task_id": task, "solution": code} for task, code, _ in causes]
    for result, (_, _, cause) in zip(evaluate(proctor, problems, samples)[1], causes):
        assert cause in result["result"]


def results(*rates, prefix="T/"):
    """Two samples for each problem, of which `rate` pass."""
    return lines(
        {"task_id": f"{prefix}{n}", "passed": at < rate}
        for n, rate in enumerate(rates)
        for at in (0, 1)
    )


def test_compare_pairs_the_problems_that_both_have(proctor):
    broken = {"task_id": "0", "passed": False, "status": "judge_error"}
    proctor.write(
        {"a": results(2, 0, 0, 1, 2, 2), "b": results(0, 2, 1, 2, 2, prefix="") + lines([broken])}
    )
    found = json.loads(proctor("compare", "a", "b", "--json").stdout)
    assert (found["problems"], found["only_a"], found["only_b"]) == (5, ["T/0"], ["1", "2"])
    assert (found["a"]["pass_at_1"], found["b"]["pass_at_1"]) == (0.5, 0.7)
    assert (found["a"]["unpaired_problems"], found["b"]["judge_errors"]) == (1, 1)
    # Student's interval for the differences -1, 1, 0.5, 0.5 and 0, cut off at 1.
    assert found["difference"] == pytest.approx(0.2)
    assert found["difference_interval"] == pytest.approx([-0.7414, 1], abs=1e-3)
    assert "chance may explain" in proctor("compare", "a", "b").stdout
    proctor.write({"a": results(0, 0, 0), "b": results(2, 2, 2)})
    assert "chance may explain" in proctor("compare", "a", "b").stdout
    proctor.write({"a": results(*[0] * 20), "b": results(*[2, 0] * 10)})
    assert "B is better" in proctor("compare", "a", "b").stdout


@pytest.mark.parametrize(
    "other, cause",
    [
        (lines([sample(RIGHT)]), "b, line 1: a result needs 'passed'"),
        (results(1, prefix="U/"), "no problem in common"),
        ("\n", "holds no results"),
    ],
)
def test_compare_refuses_what_is_no_pair_of_results(proctor, other, cause):
    proctor.write({"a": results(1), "b": other})
    done = proctor("compare", "a", "b")
    assert done.returncode == 2 and cause in done.stderr
