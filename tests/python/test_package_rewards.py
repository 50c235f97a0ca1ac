"""The reward functions, called as TRL and verl call them."""

import base64
import datetime
import gzip
import json
import pickle
import warnings
import zlib

import pytest
from batches import FORGER, humaneval

from proctor import InputError, Judge, JudgeError
from proctor.rewards import (
    CodeReward,
    SharedVerdictWarning,
    code_reward,
    compute_score,
    compute_score_batch,
)

RIGHT, WRONG = "def double(x): return 2 * x", "def double(x): return x + 2"
ASSERTIONS = ["assert double(5) == 10", "assert double(2) == 4"]
CALLS = {"fn_name": "double", "inputs": [[5], [2]], "outputs": [10, 4]}


def fenced(code, tag="python"):
    return f"```{tag}\n{code}\n```\n"


def as_trl(reward, row, replies):
    columns = {name: [cell] * len(replies) for name, cell in row.items()}
    return reward(
        prompts=columns.pop("prompt", ["Write it."] * len(replies)),
        completions=[[{"role": "assistant", "content": reply}] for reply in replies],
        completion_ids=[[1]] * len(replies),
        trainer_state=object(),
        log_metric=print,
        **columns,
    )


def test_the_answer_is_the_last_block_after_the_reasoning():
    replies = {
        f"Try\n{fenced(WRONG + '  # a longer one')}No:\n{fenced(RIGHT)}": 1,
        f"{fenced(RIGHT)}Or rather\n{fenced(WRONG)}": 0,
        f"{fenced(RIGHT)}Use it so:\n{fenced('double(3)')}": 1,
        f"<think>\n{fenced(WRONG)}</think>{fenced(RIGHT, '')}": 1,
        f"<think>\n{fenced(RIGHT)}</think>I give up.": 0,
        f"<think>\n{fenced(RIGHT)}and then": 0,
        f"Cut short:\r\n```python\r\n{RIGHT}": 1,
        RIGHT: 1,
        "": 0,
    }
    assert as_trl(code_reward, {"test_list": ASSERTIONS}, list(replies)) == list(replies.values())
    streams = {"inputs": ["2"], "outputs": ["4"]}
    two_programs = fenced("print('a long draft, and a wrong one')") + fenced("print(4)")
    assert compute_score("apps", two_programs, streams) == 1


PACKED = base64.b64encode(zlib.compress(pickle.dumps(json.dumps(CALLS)))).decode()
ROWS = {
    "humaneval": humaneval(checks=("candidate(5) == 10", "candidate(2) == 4")),
    "mbpp": {"task_id": 3, "test_list": ASSERTIONS, "input_output": None},
    "evalplus": humaneval(test=None, base_input=[[5]], plus_input=[[2]], atol=0),
    "apps": {"input_output": json.dumps(CALLS)},
    "livecodebench": {
        "public_test_cases": json.dumps([{"input": "5", "output": "10"}]),
        "private_test_cases": json.dumps([{"input": "2", "output": "4"}]),
        "metadata": '{"func_name": "double"}',
    },
    "exercism": {
        "cases": [{"property": "double", "input": {"x": x}, "expected": 2 * x} for x in (5, 2)]
    },
    "calls": CALLS,
}


@pytest.mark.parametrize("name", ROWS)
def test_every_format_as_columns_and_as_ground_truth(name):
    row, replies = ROWS[name], [fenced(RIGHT), fenced(WRONG)]
    assert as_trl(code_reward, row, replies) == [1, 0]
    assert as_trl(CodeReward(fraction=True), row, replies) == [1, 0.5]
    assert as_trl(CodeReward(column="spec"), {"spec": row}, replies) == [1, 0]
    assert compute_score_batch([name] * 2, replies, [json.dumps(row)] * 2, [{}, {}]) == [1, 0]


@pytest.mark.parametrize(
    "truth",
    [
        ASSERTIONS,
        "\n".join(ASSERTIONS),
        f"def test_five():\n    {ASSERTIONS[0]}",
        f"from solution import double\ndef test_five():\n    {ASSERTIONS[0]}",
        PACKED,
        {"inputs": ["", ""], "assert_case": ASSERTIONS},
    ],
)
def test_ground_truths_that_are_less_than_a_row(truth):
    for code, score in ((RIGHT, 1), (WRONG, 0)):
        arguments = {"solution_str": fenced(code), "ground_truth": truth, "extra_info": {}}
        assert compute_score(data_source="code", reward_router_address=None, **arguments) == score


def test_humanevals_prompt_is_found_in_a_chat(data):
    with gzip.open(data / "humaneval" / "HumanEval.jsonl.gz") as file:
        rows = [json.loads(line) for line in file][30:52:2]
    for row in rows:
        code, body = row["prompt"], row["canonical_solution"]
        for request in (f"Complete this.\n{code}", f"Finish\n{fenced(code)}please", "Guess it."):
            chat = row | {"prompt": [{"role": "user", "content": request}]}
            if code in request:
                assert as_trl(code_reward, chat, [body, fenced(code + body)]) == [1, 1]
            elif code.count("def ") == 1:
                assert as_trl(code_reward, chat, [fenced(code + body)]) == [1]


def test_a_fault_is_never_a_zero():
    broken = Judge(python="/nowhere/python")
    with pytest.raises(JudgeError):
        compute_score("code", RIGHT, ASSERTIONS, judge=broken)
    with pytest.warns(RuntimeWarning, match="/nowhere/python"):
        assert compute_score("code", RIGHT, ASSERTIONS, judge=broken, on_error="none") is None
    for truth in ("", "{broken", "42", {"inputs": [], "outputs": []}, None):
        with pytest.raises(InputError):
            compute_score("code", RIGHT, truth)
    with pytest.raises(InputError, match="no column holds tests"):
        as_trl(code_reward, {"answer": 4}, [RIGHT])


def test_a_passing_fault_is_retried():
    class Flaky(Judge):
        failed = False

        def try_many(self, requests, **common):
            outcomes = super().try_many(requests, **common)
            if not self.failed:
                self.failed, outcomes[1] = True, JudgeError("a lane died")
            return outcomes

    assert CodeReward(judge=Flaky()).score([WRONG, RIGHT], [ASSERTIONS] * 2) == [0, 1]


def test_a_fraction_ranks_by_the_assertions_that_hold():
    assertions = [
        f"assert sorted(count({text!r}).items()) == {[(text[0], len(text))]}"
        for text in ("a", "bb")
    ]
    assertions += ["assert count('ccc') == {'c': 3}", "assert count('dddd')['d'] == 4"]
    body = "from collections import Counter\ndef count(s):\n    "
    replies = {
        "return Counter(s)": 1,
        "return dict(Counter(s[:3]))": 0.75,
        "return Counter(s[:3])": 0.75,
        "return Counter(s if s != 'a' else 'z')": 0.75,
        "return Counter(s if len(s) < 3 else 'z')": 0.5,
        "return Counter(s) if len(s) < 3 else exit()": 0.5,
        "return Counter(s) if len(s) < 3 else __import__('os')._exit(0)": 0.5,
    }
    scores = CodeReward(fraction=True).score(
        [body + r for r in replies], [assertions] * len(replies)
    )
    assert scores == list(replies.values())


UNIT_TESTS = """import unittest
from solution import double
class Doubling(unittest.TestCase):
    def test_a(self): self.assertEqual(double(2), 4)
    def test_b(self):
        for x in (5, 6, 7):
            with self.subTest(x): self.assertEqual(double(x), 2 * x)
    def test_c(self): self.assertEqual(double(9), 18)
    @unittest.skip("later")
    def test_d(self): self.assertEqual(double(0), 0)
"""


def test_neither_a_skipped_test_nor_leaving_early_earns_anything():
    leaving = "import os\ndef double(x): return 4 if x == 2 else os._exit(0)"
    replies = [RIGHT, WRONG, leaving, "def double(x): return -1"]
    right, wrong, left, nothing = CodeReward(fraction=True).score(replies, [UNIT_TESTS] * 4)
    assert 1 == right > wrong >= left > nothing == 0


def test_the_first_shared_verdict_warns():
    reward = CodeReward(integrity="shared")
    with pytest.warns(SharedVerdictWarning) as caught:
        assert reward.score([RIGHT, WRONG], [ASSERTIONS] * 2) + reward.score([RIGHT], [ASSERTIONS])
    assert len(caught) == 1
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        assert CodeReward().score([RIGHT], [ASSERTIONS]) == [1]


def test_integrity_and_signals_can_be_logged():
    forger = "def double(x):\n" + FORGER
    logged = {}
    columns = {"test_list": ASSERTIONS, "image": object(), "day": datetime.date.today()}
    scores = code_reward(
        completions=[RIGHT, forger],
        log_metric=logged.__setitem__,
        log_extra=logged.__setitem__,
        **{name: [cell] * 2 for name, cell in columns.items()},
    )
    assert scores == [1, 0]
    assert (logged["proctor/sealed"], logged["proctor/signalled"]) == (1, 0.5)
    assert logged["proctor/signals"] == ["", "broke_protocol"]
    details = compute_score("code", WRONG, ASSERTIONS, details=True, fraction=True, reveal="public")
    assert (details["score"], details["acc"], details["integrity"]) == (0.5, 0, "sealed")
    assert details["feedback"] == "A hidden test failed: wrong_answer."


def test_a_verdict_of_a_project_is_a_dict_of_its_document():
    files = {"solution.py": "from parts import double", "parts.py": RIGHT}
    with Judge(jobs=1) as judge:
        verdict = judge.run(files=files, test_files={"test_double.py": UNIT_TESTS})
    assert verdict.ok and dict(verdict) == verdict.document and "signals" in verdict
    assert (verdict.skipped, verdict.sealed_cases, verdict.signals) == (1, verdict.total, [])


def test_a_misspelt_option_is_refused():
    with pytest.raises(InputError, match="did you mean 'fraction'"):
        compute_score("", "", ["assert f(1) == 1"], fractoin=True)
