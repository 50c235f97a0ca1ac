"""Flags, messages, exit codes and the package."""

import json
import os
import shutil
import subprocess
import sys

import pytest
from conftest import PROGRAM, ROOT

CASE = {"description": "secret name", "property": "f", "input": {"n": 7341}, "expected": 8652}
FILES = {
    "s.py": "def f(n):\n    print(n, '\\x1b[2J')\n    return 9963 if n else 1 // n\n",
    "s.rb": "",
    "t.py": "from s import f\nassert f(1) == 2\n",
    "other/s.py": "assert True",
    "c.json": {"cases": [CASE, {**CASE, "description": "zero", "input": {"n": 0}}]},
    "broken.json": '{"cases": [\n  {"property": "f",}\n]}',
    "deep.json": "[" * 100_000,
    "empty.json": {"cases": []},
    "partial.json": {"cases": [{"description": "no call", "input": {}, "expected": 1}]},
    "uneven.json": {"inputs": ["1"], "outputs": []},
    "lonely/1.in": "",
    "io.json": {"inputs": ["1"], "outputs": ["1"]},
    "bad_checker.py": "def",
}


@pytest.fixture(autouse=True)
def files(proctor):
    proctor.write(FILES)


@pytest.mark.parametrize(
    "arguments, cause",
    [
        ("--solution gone.py --cases c.json", "gone.py"),
        ("--solution lonely --language python --cases c.json", "folder"),
        ("--solution s.py --tests other", "folder"),
        ("--solution s.py --tests t.py --support gone.py", "gone.py"),
        ("--solution s.rb --cases c.json", "--language"),
        ("--solution s.py --cases c.json --language ruby", "ruby"),
        ("--solution s.py --cases broken.json", "broken.json, line 2"),
        ("--solution s.py --cases deep.json", "deep"),
        ("--solution s.py --cases empty.json", "no cases"),
        ("--solution s.py --cases partial.json", "property"),
        ("--solution s.py --io uneven.json", "0 outputs"),
        ("--solution s.py --io lonely", "1.out"),
        ("--solution s.py --io io.json --checker bad_checker.py", "checker"),
        ("--solution s.py --cases c.json --timeout 0", "--timeout"),
        ("--solution s.py --cases c.json --timeout -1", "--timeout"),
        ("--solution s.py --cases c.json --timeout nan", "--timeout"),
        ("--solution s.py --cases c.json --memory lots", "--memory"),
        ("--solution s.py --cases c.json --reveal some", "--reveal"),
        ("--solution s.py --cases c.json --isolation none --integrity sealed", "sealed"),
        ("--solution s.py --cases c.json --tests t.py", "exactly one"),
        ("--solution s.py --cases c.json --frobnicate", "--frobnicate"),
        ("--solution s.py --tests other/s.py", "same name"),
        ("--solution s.py --tests t.py --support t.py", "holds the tests"),
        ("--cases c.json", "--solution"),
    ],
)
def test_bad_input_exits_2_and_names_the_cause(proctor, arguments, cause):
    done = proctor("run", *arguments.split())
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr


def test_a_missing_toolchain_exits_3_with_the_command_that_installs_it(proctor):
    bare = {"env": {"PATH": str(proctor.folder)}}
    done = proctor("run", "--solution", "s.py", "--cases", "c.json", "--json", **bare)
    document = json.loads(done.stdout)
    assert (done.returncode, document["status"]) == (3, "judge_error")
    assert "apt-get install python3" in document["message"]

    done = proctor("doctor", "--json", **bare)
    reports = json.loads(done.stdout)["languages"].values()
    assert done.returncode == 3 and all(r["hint"] and not r["available"] for r in reports)


def test_the_report_shows_what_failed_and_keeps_text_as_text(proctor):
    done = proctor("run", "--solution", "s.py", "--cases", "c.json")
    assert done.returncode == 1
    for part in ("secret name", "7341", "8652", "9963", "s.py:3", "1 // n", "0/2", "\\x1b[2J"):
        assert part in done.stdout
    assert "\x1b" not in done.stdout and "_proctor" not in done.stdout


@pytest.mark.parametrize("form", [[], ["--json"]])
def test_reveal_class_gives_no_case_away(proctor, form):
    done = proctor("run", "--solution", "s.py", "--cases", "c.json", "--reveal", "class", *form)
    shown = done.stdout.partition('"usage"')[0] + done.stderr
    assert "wrong_answer" in shown
    assert not any(part in shown for part in ("secret", "7341", "8652", "9963", "ZeroDivision"))


def test_the_verdict_has_the_contracts_fields_and_leaves_no_file(proctor):
    before = sorted(proctor.folder.rglob("*"))
    verdict = proctor.json("--solution", "s.py", "--cases", "c.json")
    assert sorted(proctor.folder.rglob("*")) == before
    first = {"name": "secret name", "input": {"n": 7341}, "expected": 8652, "got": 9963}
    assert first.items() <= verdict["cases"][0].items()
    assert (verdict["schema"], verdict["total"], verdict["language"]) == (1, 2, "python")
    assert verdict["usage"]["peak_memory_bytes"] > 0 and verdict["stdout"].startswith("7341")
    digests = subprocess.check_output(["sha256sum", "s.py", "c.json"], cwd=proctor.folder).split()
    assert [d.encode() for d in verdict["sha256"].values()] == digests[::2]


def test_a_damaged_or_unwritable_cache_changes_nothing(proctor):
    def status(cache):
        environment = {**os.environ, "XDG_CACHE_HOME": str(proctor.folder / cache)}
        return proctor.json("--solution", "s.py", "--cases", "c.json", env=environment)["status"]

    assert status("cache") == "wrong_answer"
    entries = list(proctor.folder.glob("cache/proctor/*/*"))
    for entry in entries:
        entry.write_bytes(entry.read_bytes()[100:])
    assert entries and status("cache") == status("s.py") == "wrong_answer"


def test_every_command_has_help_with_an_example(proctor):
    listing = proctor("--help").stdout.partition("Subcommands:")[2].partition("Example")[0]
    commands = [line.split()[0] for line in listing.splitlines() if line.strip()]
    assert {"run", "doctor", "signatures"} <= set(commands)
    for command in commands:
        assert f"proctor {command}" in proctor(command, "--help").stdout.partition("Example:")[2]


def test_the_runner_script_forwards(proctor):
    command = [sys.executable, ROOT / "scripts/runner.py", "--solution", "s.py", "--tests", "t.py"]
    done = subprocess.run([*command, "--json"], cwd=proctor.folder, capture_output=True)
    assert (done.returncode, json.loads(done.stdout)["status"]) == (1, "wrong_answer")


def test_the_package_judges_outside_the_checkout(proctor):
    if not shutil.which("dpkg-shlibdeps"):
        pytest.skip("dpkg-dev is not installed")
    configuration = PROGRAM.parent / "CPackConfig.cmake"
    subprocess.run(["cpack", "--config", configuration, "-B", proctor.folder], check=True)
    (package,) = proctor.folder.glob("*.deb")
    subprocess.run(["dpkg-deb", "--extract", package, proctor.folder / "root"], check=True)
    command = [proctor.folder / "root/usr/bin/proctor", "run", "--tests", "test_allocate.py"]
    examples = proctor.folder / "root/usr/share/doc/proctor/examples/allocate"
    for solution, code in (("right", 0), ("cheat", 1)):
        done = subprocess.run([*command, "--solution", f"{solution}/solution.py"], cwd=examples)
        assert done.returncode == code
    for name in (
        "man/man1/proctor.1.gz",
        "bash-completion/completions/proctor",
        "zsh/vendor-completions/_proctor",
        "fish/vendor_completions.d/proctor.fish",
    ):
        assert (proctor.folder / "root/usr/share" / name).stat().st_size > 1000


def test_a_difference_that_json_hides_is_spelled_out(proctor):
    tests = "from solution import pair\nassert pair() == [1, 2]\n"
    (case,) = proctor.tests("def pair(): return {1, 2}", tests)["cases"]
    assert (case["got"], case["difference"]) == ([1, 2], "expected [1, 2], got {1, 2}")
