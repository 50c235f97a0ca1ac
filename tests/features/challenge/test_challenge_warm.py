"""What stays running between two tests: `--watch`, and the warm compiler."""

import json
import os
import sys
import time
from pathlib import Path

import pytest
from learning import RIGHT


def warm_processes(learner):
    """Those that hold this learner's folder of sockets open."""
    found = set()
    for process in Path("/proc").glob("[0-9]*"):
        try:
            if str(learner.data / "warm") in map(os.readlink, (process / "fd").iterdir()):
                found.add(process)
        except OSError:
            continue
    return found


def wait_until_none_is_warm(learner):
    deadline = time.monotonic() + 60
    while warm_processes(learner):
        assert time.monotonic() < deadline
        time.sleep(0.1)


def test_watch_judges_each_save(learner):
    learner.new()
    with learner.start("test", "--watch", "--json") as process:
        try:
            assert json.loads(process.stdout.readline())["status"] == "wrong_answer"
            learner.write(RIGHT, "saved")
            (learner.folder / "saved").rename(learner.folder / "solution.py")
            assert json.loads(process.stdout.readline())["status"] == "passed"
        finally:
            process.terminate()


@pytest.mark.parametrize("flags", [(), ("--python", "./python")])
def test_one_private_process_serves_repeated_tests(learner, flags):
    learner.new()
    (learner.folder.parent / "python").symlink_to(sys.executable)
    learner("test", "work", *flags, code=1)
    (process,) = warm_processes(learner)
    learner.write(RIGHT)
    learner("test", "work", *flags)
    assert warm_processes(learner) == {process}
    assert (learner.data / "warm").stat().st_mode & 0o077 == 0
    assert not any("proctor.db" in os.readlink(fd) for fd in (process / "fd").iterdir())


@pytest.mark.parametrize("seconds", ["0", "0.2"])
def test_it_ends_when_idle(learner, seconds):
    learner.new()
    learner("test", "work", code=1)
    learner("test", "work", "--keep-warm", seconds, code=1)
    wait_until_none_is_warm(learner)
    assert not list((learner.data / "warm").iterdir())


def test_a_folder_that_others_can_enter_is_not_used(learner):
    learner.new()
    (learner.data / "warm").mkdir()
    (learner.data / "warm").chmod(0o755)
    learner.write(RIGHT)
    learner("test", "work")
    assert not warm_processes(learner)


def test_limits_and_errors_are_those_of_a_cold_run(learner):
    learner.new("--timeout", "0.2")
    learner.write("import time\ntime.sleep(0.6)\n" + RIGHT)
    assert learner.json("test", "work", code=1)["status"] == "time_limit"
    learner("test", "work", "--timeout", "20")
    flags = ["--isolation", "none", "--integrity", "sealed"]
    assert "cannot be sealed" in learner("test", "work", *flags, code=2)
