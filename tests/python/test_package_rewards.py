"""The reward functions, called as TRL and verl call them."""

import base64
import gzip
import json
import pickle
import zlib

import pytest
from batches import humaneval

from proctor import InputError, Judge, JudgeError
from proctor.rewards import CodeReward, code_reward, compute_score, compute_score_batch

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
