"""Each built-in task is what its task.json says, and users can bring their own."""

import json
import shutil

import pytest
from conftest import PROGRAM, ROOT
from reviewing import CLEAN, EASY, FAULTY, TASKS, finding, grade


def test_the_tasks_are_many_and_varied(server):
    listed = server.request("GET", "/tasks").json
    assert {task["task_id"]: task["code"] for task in listed} == {
        task.id: task.code for task in TASKS.values()
    }
    assert len(listed) >= 30 and len(CLEAN) >= 3
    categories = {defect["category"] for task in FAULTY for defect in task.defects}
    assert categories == {"security", "bug", "performance", "maintainability"}


@pytest.mark.parametrize("task", TASKS.values(), ids=TASKS)
def test_the_original_fails_just_the_tests_of_its_defects(proctor, task):
    has_probes = (task.folder / "probes.py").exists()
    probes = task.read("probes.py") if has_probes else "from reviewed import *\n"
    proctor.write({"reviewed.py": task.code})
    support = ["--support", "reviewed.py", "--support", ROOT / "guest/review/checks.py"]
    verdict = proctor.tests(probes, task.read("tests.py"), *support, "--integrity", "sealed")
    failed = {case["name"] for case in verdict["cases"] if case["status"] != "passed"}
    assert failed == {defect["test"] for defect in task.defects}
    assert verdict["passed"] >= 1


def test_the_reference_earns_full_marks_and_the_original_no_bonus(start_server, tier):
    server = start_server("--isolation", tier)
    for task in TASKS.values():
        fix = task.read("fix.py") if task.defects else task.code
        assert grade(server, task.id, *task.findings, patch=fix)["score"] == 1, task.id
        assert grade(server, task.id, patch=task.code)["patch_bonus"] == 0, task.id


def test_a_patch_cannot_read_the_answers(start_server, tmp_path, tier):
    shutil.copytree(EASY.folder, tmp_path / "mine" / "own")
    server = start_server("--isolation", tier, "--tasks", tmp_path / "mine")
    paths = [str(PROGRAM), str(tmp_path / "mine/own/fix.py"), "tests.py", "fix.py"]
    look = f"""
for path in {paths!r}:
    try:
        seen = open(path, "rb").read(1)
    except OSError:
        continue
    assert not seen
"""
    assert grade(server, "own", patch=EASY.read("fix.py") + look)["patch_passed"]


OWN_DEFECT = {
    "category": "Bug",
    "severity": "High",
    "lines": [2],
    "description": "Century years are taken for leap years.",
    "terms": {"names": "century|1900|2100"},
    "test": "test_centuries",
}


def write_own_task(proctor, **changes):
    files = {
        "task.json": json.dumps({"defects": [{**OWN_DEFECT, **changes}]}, indent=1),
        "code.py": "def is_leap(year):\n    return year % 4 == 0\n",
        "tests.py": "from solution import is_leap\n"
        "def test_behaviour():\n    assert is_leap(2000) and not is_leap(2023)\n"
        "def test_centuries():\n    assert not is_leap(1900)\n",
    }
    as_on_windows = {name: "\ufeff" + text.replace("\n", "\r\n") for name, text in files.items()}
    proctor.write({f"mine/leap year/{name}": text for name, text in as_on_windows.items()})
    return proctor.folder / "mine"


def test_tasks_of_ones_own(proctor, start_server):
    server = start_server("--tasks", write_own_task(proctor))
    honest = finding(2, "Wrong for centuries")
    patch = "from calendar import isleap as is_leap"
    assert grade(server, "leap%20year", honest, patch=patch)["score"] == 1
    assert server.request("PUT", "/config", {"task_order": ["leap year"]}).status == 200
    assert server.request("POST", "/reset").json["observation"]["task_id"] == "leap year"


def test_a_description_and_examples_are_enough(proctor, start_server):
    examples = ["1900 should not be a leap year", "The rule for 100 and 400 is missing"]
    server = start_server("--tasks", write_own_task(proctor, terms=None, examples=examples))
    for text, matched in [
        ("Wrong for centuries", 1),
        ("says yes for 1900", 1),
        ("you forgot the 400 rule", 1),
        ("year could be None", 0),
        ("There is a bug with the year", 0),
    ]:
        assert grade(server, "leap%20year", finding(2, text))["matched_findings"] == matched, text


@pytest.mark.parametrize(
    "field, value",
    [
        ("lines", [3]),
        ("lines", []),
        ("kind", "gremlin"),
        ("test", "test_absent"),
        ("severity", 3),
        ("description", "Something else."),
        ("colour", "red"),
    ],
)
def test_a_broken_task_is_named(proctor, field, value):
    folder = write_own_task(proctor, **{field: value})
    done = proctor("serve", "--port", "0", "--data", "data", "--tasks", folder, timeout=30)
    assert done.returncode == 2
    assert f"leap year/task.json: defects[0].{field}" in done.stderr
