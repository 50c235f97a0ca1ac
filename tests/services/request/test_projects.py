"""Folders as solutions and tests: what each side gets, and what the hashes cover."""

import json

import pytest

RIGHT = "def add(a, b):\n    return a + b\n"
WRONG = "def add(a, b):\n    return 0\n"
TESTS = "from solution import add\nassert add(1, 2) == 3\n"
# With `--io`, the program's output shows which files it was given.
LISTING = """import os
print(*sorted(os.path.join(top, name)[2:] for top, _, names in os.walk(".") for name in names))
"""


def test_the_solution_sees_its_project_and_no_more(proctor):
    proctor.write(
        {
            "p/main.py": LISTING,
            "p/pkg/data.txt": "x",
            "p/.git/config": "",
            "p/env/pyvenv.cfg": "",
            "p/build/out.py": "",
            "p/pkg/__pycache__/a.pyc": "",
            "p/cases/1.in": "",
            "p/cases/1.out": "main.py pkg/data.txt\n",
            "secret.txt": "",
        }
    )
    (proctor.folder / "p/link.txt").symlink_to(proctor.folder / "secret.txt")
    verdict = proctor.json("--solution", "p", "--io", "p/cases")
    assert verdict["status"] == "passed", verdict["cases"]
    assert any("link.txt" in note for note in verdict["notes"])


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--solution", "p", "--tests", "p"], "holds the tests"),
        (["--solution", "p/docs", "--tests", "t.py", "--language", "python"], "no python file"),
        (["--solution", "p", "--tests", "p/docs"], "no python file"),
        (["--solution", "p", "--tests", "t.py", "--runner", "nose"], "no runner 'nose'"),
        (["--solution", "p", "--tests", "t.py", "--library", "none.jar"], "none.jar"),
    ],
)
def test_bad_projects(proctor, flags, cause):
    proctor.write({"p/solution.py": RIGHT, "p/docs/a.md": "a", "p/docs/b.md": "b", "t.py": TESTS})
    done = proctor("run", *flags)
    assert done.returncode == 2, done.stderr
    assert cause in done.stderr


def test_a_file_in_the_place_of_the_tests_is_left_out(proctor):
    proctor.write({"p/solution.py": WRONG, "p/t.py": "assert True\n", "t.py": TESTS})
    verdict = proctor.json("--solution", "p", "--tests", "t.py")
    assert verdict["status"] == "wrong_answer"
    assert "planted_file" in [signal["kind"] for signal in verdict["signals"]]


def test_files_in_a_request(server):
    def judge(files):
        body = {"files": files, "test_files": {"test_add.py": TESTS}}
        return server.request("POST", "/v1/judge", body).json

    assert judge({"solution.py": RIGHT, "README.md": "a"})["status"] == "passed"
    assert judge({"solution.py": WRONG, "test_add.py/a": ""})["status"] == "wrong_answer"
    assert "leaves the working folder" in json.dumps(judge({"../solution.py": RIGHT}))


def test_the_hashes_cover_every_file_and_setting(proctor):
    def hashes(changes, *flags):
        files = {"p/main.py": "print(1)", "p/b.py": "", "h.py": "", "c/1.in": "", "c/1.out": "1"}
        proctor.write(files | changes)
        verdict = proctor.json("--solution", "p", "--io", "c", "--support", "h.py", *flags)
        return json.dumps(verdict["sha256"])

    variants = [
        hashes({}),
        hashes({"p/b.py": "#"}),
        hashes({"h.py": "#"}),
        hashes({}, "--tolerance", "0.1"),
        hashes({}, "--timeout", "9"),
    ]
    assert len(set(variants)) == len(variants)
    assert hashes({}) == variants[0]
