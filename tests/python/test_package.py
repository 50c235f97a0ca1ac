"""The Python package's client."""

import asyncio
import multiprocessing
import os
import pickle
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy
import pytest
from batches import humaneval
from conftest import PROGRAM, ROOT
from waiting import children, eventually, is_running

from proctor import InputError, Judge, JudgeError

RIGHT, WRONG = "def double(x): return 2 * x", "def double(x): return x + 2"
PROBLEM = humaneval()


def sleeper(seconds):
    return f"import time; time.sleep({seconds})\n{RIGHT}"


@pytest.fixture
def judge():
    with Judge(jobs=2, problem=PROBLEM) as judge:
        yield judge


def pid_of(judge):
    return eventually(lambda: judge._client._link).process.pid


def test_run(judge):
    assert judge.run(RIGHT)
    verdict = judge.run(WRONG)
    assert not verdict
    assert (verdict.status, verdict.integrity) == ("wrong_answer", "sealed")
    assert (verdict.cases[1]["expected"], verdict.cases[1]["got"]) == (10, 7)
    assert judge.run(completion="    return x + x").ok
    assert judge.run(WRONG, problem={"test_list": numpy.array(["assert double(1) == 3"])}).ok


def test_many_keep_their_order_and_their_own_tests(judge):
    requests = [
        {"solution": f"def f(): return {n % 3}", "problem": [f"assert f() == {n % 5}"]}
        for n in range(300)
    ]
    assert [v.ok for v in judge.run_many(iter(requests))] == [n % 3 == n % 5 for n in range(300)]
    assert judge.run_many([]) == []


def test_a_generator_may_reuse_its_row(judge):
    def requests(row):
        for n in range(3):
            row["test_list"] = [f"assert f() == {n}"]
            yield {"solution": "def f(): return 1", "problem": row}

    assert [verdict.ok for verdict in judge.run_many(requests({}))] == [False, True, False]


def test_errors_are_no_verdicts(judge):
    with pytest.raises(InputError, match="unknown language"):
        judge.run(RIGHT, language="cobol")
    with pytest.raises(InputError, match="cannot be sent"):
        judge.run(RIGHT, problem=object())
    outcomes = judge.try_many([{"solution": RIGHT, "timeout": -1}, {"solution": RIGHT}])
    assert isinstance(outcomes[0], InputError) and outcomes[1].ok
    with pytest.raises(InputError, match="--jobs"):
        Judge(jobs=0).run(RIGHT, problem=PROBLEM)
    with pytest.raises(JudgeError, match="/nowhere/python"):
        Judge(python="/nowhere/python").run(RIGHT, problem=PROBLEM)


def test_large_and_odd_text_crosses_whole(judge):
    text = "é\u2028😀" * 200_000
    assert judge.run(f"def f(): return {text!r}", problem=["assert len(f()) == 600000"]).ok
    assert judge.run(RIGHT + " # \ud800\0").status == "compile_error"


def test_threads(judge):
    with ThreadPoolExecutor(16) as pool:
        verdicts = list(pool.map(judge.run, [RIGHT, WRONG] * 50))
    assert [verdict.ok for verdict in verdicts] == [True, False] * 50


def test_asyncio_and_its_cancellation(judge):
    async def main():
        slow = [{"solution": sleeper(200), "timeout": 300}] * 4
        with pytest.raises(asyncio.TimeoutError):
            await asyncio.wait_for(judge.run_many_async(slow), 0.5)
        both = asyncio.gather(judge.run_async(RIGHT), judge.run_async(WRONG))
        return await asyncio.wait_for(both, 60)

    assert [verdict.ok for verdict in asyncio.run(main())] == [True, False]


def test_a_fork_gets_a_process_of_its_own(judge):
    def in_child():
        sys.exit([judge.run(RIGHT).ok, judge.run(WRONG).ok, judge.close()] != [True, False, None])

    with ThreadPoolExecutor() as pool:
        meanwhile = pool.submit(judge.run, sleeper(0.5))
        pid = pid_of(judge)
        child = multiprocessing.get_context("fork").Process(target=in_child)
        child.start()
        child.join(60)
    assert child.exitcode == 0
    assert meanwhile.result().ok and pid_of(judge) == pid
    assert pickle.loads(pickle.dumps(judge)).run(RIGHT).ok


def test_a_process_that_dies_is_replaced(judge):
    with ThreadPoolExecutor() as pool:
        meanwhile = pool.submit(judge.run, sleeper(1))
        eventually(lambda: children(pid_of(judge)))
        os.kill(pid_of(judge), signal.SIGKILL)
    assert meanwhile.result().ok


def test_the_process_ends_with_its_judge():
    judge = Judge()
    assert judge.run(RIGHT, problem=PROBLEM)
    pid = pid_of(judge)
    del judge
    eventually(lambda: not is_running(pid))


def test_the_process_ends_with_its_parent():
    script = f"""import os, proctor
judge = proctor.Judge(problem={PROBLEM!r}, timeout=300)
judge.run({RIGHT!r})
print(judge._client._link.process.pid, flush=True)
judge.run({sleeper(200)!r})"""
    environment = os.environ | {"PYTHONPATH": str(ROOT / "python"), "PROCTOR": str(PROGRAM)}
    command = [sys.executable, "-c", script]
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=environment) as parent:
        pid = int(parent.stdout.readline())
        family = [pid, *children(pid)]
        parent.kill()
    eventually(lambda: not any(map(is_running, family)))
