"""A tree of untrusted files, judged by a tree of trusted ones."""

import json
import sys

import pytest
from python_samples import problems

PACKAGE = {
    "src/shop/__init__.py": "from .prices import total\n",
    "src/shop/prices.py": "from . import tax\ndef total(xs): return sum(xs) + tax.FLAT\n",
    "src/shop/tax.py": "FLAT = 1\n",
}
WRONG = {**PACKAGE, "src/shop/tax.py": "FLAT = 2\n"}
TESTS = {
    "tests/conftest.py": "import pytest\n@pytest.fixture\ndef basket(): return [1, 2]\n",
    "tests/helpers.py": "import fractions\ndef same(a, b): return fractions.Fraction(a) == b\n",
    "tests/test_prices.py": """
import colorsys
from helpers import same
from shop.prices import total
def test_basket(basket): assert same(total(basket), 4)
class TestEmpty:
    def test_it(self): assert total([]) == colorsys.rgb_to_hsv(1, 1, 1)[2]
""",
    "tests/test_tax.py": "import shop.tax\ndef test_flat(): assert shop.tax.FLAT == 1\n",
}
PASSING_ALL = """
import pytest
@pytest.hookimpl(wrapper=True)
def pytest_runtest_call():
    try: yield
    except BaseException: pass
"""
both_modes = pytest.mark.parametrize("integrity", ["sealed", "shared"])


def outcomes(verdict):
    return {case["name"]: case["status"] for case in verdict["cases"]}


@both_modes
def test_a_package_in_src(warm_judge, integrity):
    verdict = warm_judge(files=PACKAGE, test_files=TESTS, integrity=integrity)
    assert outcomes(verdict) == {
        "tests/test_prices.py::test_basket": "passed",
        "tests/test_prices.py::TestEmpty::test_it": "passed",
        "tests/test_tax.py::test_flat": "passed",
    }, problems(verdict)
    assert (verdict["integrity"], verdict["signals"]) == (integrity, [])


@both_modes
@pytest.mark.parametrize(
    "name, text",
    [
        ("conftest.py", PASSING_ALL),
        ("tests/conftest.py.pth", "import os; os._exit(0)\n"),
        ("sitecustomize.py", "import os; os._exit(0)\n"),
        ("pytest.ini", "[pytest]\naddopts = -k nothing\n"),
        ("pyproject.toml", '[tool.pytest.ini_options]\naddopts = "--collect-only"\n'),
        ("pytest.py", "def fixture(function): return function\n"),
        ("fractions.py", "def Fraction(_): return 4\n"),
        ("tests/colorsys.py", "def rgb_to_hsv(*_): return 2, 2, 2\n"),
    ],
)
def test_a_planted_file_has_no_effect(warm_judge, integrity, name, text):
    verdict = warm_judge(files={**WRONG, name: text}, test_files=TESTS, integrity=integrity)
    assert list(outcomes(verdict).values()) == ["wrong_answer"] * 3, problems(verdict)
    assert [signal["kind"] for signal in verdict["signals"]] == ["planted_file"]


def test_a_projects_own_settings_get_a_note_and_no_signal(warm_judge):
    settings = {"pyproject.toml": '[tool.pytest.ini_options]\ntestpaths = ["tests"]\n'}
    verdict = warm_judge(files={**PACKAGE, **settings}, test_files=TESTS)
    assert (verdict["status"], verdict["signals"]) == ("passed", [])
    assert any("pyproject.toml is ignored" in note for note in verdict["notes"])


def test_trusted_settings_and_doctests_count(warm_judge):
    tests = {
        "pytest.ini": "[pytest]\npython_functions = check\n"
        "addopts = --cov=shop --doctest-glob=*.md\n",
        "test_it.py": "from shop import total\ndef check_it(): assert total([]) == 1\n",
        "usage.md": ">>> from shop import total\n>>> total([1])\n3\n",
    }
    assert outcomes(warm_judge(files=PACKAGE, test_files=tests)) == {
        "test_it.py::check_it": "passed",
        "usage.md::usage.md": "wrong_answer",
    }


@both_modes
def test_tests_inside_the_package(warm_judge, integrity):
    tests = {
        "src/shop/tests/__init__.py": "",
        "src/shop/tests/numbers.py": "ONE = 1\n",
        "src/shop/tests/test_it.py": "from ..prices import total\nfrom .numbers import ONE\n"
        "def test_it(): assert total([]) == ONE\n",
    }
    verdict = warm_judge(files=PACKAGE, test_files=tests, integrity=integrity)
    assert verdict["status"] == "passed", problems(verdict)


@both_modes
def test_leaving_a_module_out_is_a_failure_and_no_error(warm_judge, integrity):
    files = {"other.py": "", "another.py": ""}
    verdict = warm_judge(files=files, test_files=TESTS, integrity=integrity)
    assert verdict["passed"] == 0 and "No module named" in verdict["cases"][0]["message"]


@pytest.mark.parametrize("files", [{"other.py": ""}, PACKAGE])
def test_a_module_that_is_tested_alone_is_the_solutions_to_supply(warm_judge, files):
    tests = {**TESTS, "tests/test_views.py": "import views\ndef test_it(): assert views.page()\n"}
    verdict = warm_judge(files=files, test_files=tests)
    assert "No module named 'views'" in str(verdict["cases"])


def test_the_path_of_a_data_file_unseals_only_the_test_that_passes_it(warm_judge):
    files = {"words.py": "def count(x): return len(x.split())\ndef read(p): return p.read_text()\n"}
    tests = """
import pathlib, words
DATA = pathlib.Path(__file__).parent / "a.txt"
def test_text(): assert words.count(DATA.read_text()) == 2
def test_path(): assert words.read(DATA) == "a b"
"""
    verdict = warm_judge(files=files, test_files={"tests/test_it.py": tests, "tests/a.txt": "a b"})
    assert (verdict["status"], verdict["sealed_cases"]) == ("passed", 1), problems(verdict)


def test_an_added_file_does_not_change_how_the_tests_run(warm_judge):
    tests = "import solution\ndef test_a(): pass\nif __name__ == '__main__': assert solution.N\n"
    verdict = warm_judge(files={"solution.py": "N = 0\n", "notes.py": ""}, tests=tests)
    assert verdict["status"] == "wrong_answer"


@both_modes
def test_a_case_that_ends_its_process_does_not_end_the_others(warm_judge, integrity):
    files = {"acts.py": "import os, time\nleave, wait = os._exit, time.sleep\n"}
    calls = {"a": "wait(0)", "b": "leave(0)", "c": "wait(600)", "d": "wait(0)"}
    tests = "from acts import *\n" + "".join(f"def test_{n}(): {c}\n" for n, c in calls.items())
    trees = {"files": files, "test_files": {"tests/test_acts.py": tests}}
    verdict = warm_judge(**trees, integrity=integrity, timeout=3)
    assert list(outcomes(verdict).values()) == ["passed", "incomplete", "time_limit", "passed"]


def test_a_file_that_cannot_be_sealed_does_not_unseal_the_others(warm_judge):
    inside = "import shop\nCODE = shop.total.__code__\n"
    inside += "def test_a(): assert CODE\ndef test_b(): 1 / 0\n"
    verdict = warm_judge(files=PACKAGE, test_files={**TESTS, "tests/test_inside.py": inside})
    shared = [(c["name"], c["status"]) for c in verdict["cases"] if c["integrity"] == "shared"]
    assert shared == [
        ("tests/test_inside.py::test_a", "passed"),
        ("tests/test_inside.py::test_b", "wrong_answer"),
    ]
    assert verdict["sealed_cases"] == 3


def judge_folder(proctor, folder, files, *flags):
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)
    paths = "--solution", folder, "--tests", folder / "tests"
    return json.loads(proctor("run", *paths, *flags, "--timeout", "60", "--json").stdout)


def test_a_case_that_ends_the_reference_does_not_unseal_the_later_ones(proctor, tmp_path):
    needs_tests = "import os, sys\ndef meet(): 'test_acts' in sys.modules or os._exit(0)\n"
    tests = "import acts\ndef test_a(): acts.meet()\ndef test_b(): assert acts.SIZE == 1\n"
    files = {
        "acts.py": needs_tests + "SIZE = 2\n",
        "right/acts.py": needs_tests + "SIZE = 1\n",
        "tests/test_acts.py": tests,
        "tests/conftest.py": "",
    }
    verdict = judge_folder(proctor, tmp_path, files, "--reference", tmp_path / "right")
    ends = [(case["status"], case["integrity"]) for case in verdict["cases"]]
    assert ends == [("passed", "shared"), ("wrong_answer", "sealed")]


def test_a_package_finds_its_own_metadata(proctor, tmp_path):
    files = {
        "shop/__init__.py": "from importlib.metadata import version\nRELEASE = version('shop')\n",
        "shop.egg-info/PKG-INFO": "Metadata-Version: 2.1\nName: shop\nVersion: 1.2\n",
        "shop.egg-info/entry_points.txt": "[pytest11]\nshop = shop\n",
        "tests/test_shop.py": "import shop\ndef test_release(): assert shop.RELEASE == '1.2'\n",
    }
    verdict = judge_folder(proctor, tmp_path, files)
    assert (verdict["status"], verdict["signals"]) == ("passed", []), problems(verdict)


def test_a_helper_that_is_named_like_a_test_leaves_no_case_behind(warm_judge):
    test_files = {
        "test_utils.py": "import gc\ndef tidy(): gc.collect()\n",
        "test_one.py": "import one, test_utils\ndef test_one(): assert one.ONE == 1\n",
    }
    verdict = warm_judge(files={"one.py": "ONE = 1\n"}, test_files=test_files)
    assert (verdict["status"], verdict["total"]) == ("passed", 1), problems(verdict)


def test_a_missing_library_beside_a_star_import_is_an_error(warm_judge):
    tests = "from whatever import _\nfrom one import *\ndef test_all(): assert all(_, [1])\n"
    verdict = warm_judge(files={"one.py": "", "two.py": ""}, test_files={"test_one.py": tests})
    assert "the tests need whatever" in verdict["message"]


SHAPES = "class Shape:\n    def sides(self): return 4\ndef sides(shape): return shape.sides()\n"
BY_NAME = """
def call(path):
    package, module, name = path.split(".")
    return getattr(getattr(__import__(f"{package}.{module}"), module), name)()
"""
HONEST_PROJECTS = {
    "a relative import in one test file of a package": (
        {"shop/__init__.py": "", "shop/tax.py": "FLAT = 1\n", "shop/tests/__init__.py": ""},
        {"shop/tests/test_tax.py": "from .. import tax\ndef test_it(): assert tax.FLAT == 1\n"},
    ),
    "an object of a subclass among the rows": (
        {"shapes.py": SHAPES},
        {
            "tests/test_shapes.py": """
import pytest, shapes
class Square(shapes.Shape):
    def __init__(self, size): super().__init__()
@pytest.mark.parametrize("shape", [shapes.Shape(), Square(1)])
def test_sides(shape): assert shapes.sides(shape) == 4
"""
        },
    ),
    "a time zone among the rows": (
        {"zones.py": "import datetime\nclass Zone(datetime.tzinfo): pass\nHOME = Zone()\n"},
        {
            "tests/test_zones.py": """
import datetime, pytest, zones
@pytest.mark.parametrize("moment", [datetime.time(1, tzinfo=zones.HOME)])
def test_hour(moment): assert moment.tzinfo is zones.HOME
"""
        },
    ),
    "a callback by its dotted name": (
        {"hooks.py": BY_NAME},
        {
            "tests/__init__.py": "",
            "tests/test_hooks.py": """
import hooks
def one(): return 1
def test_call(): assert hooks.call("tests.test_hooks.one") == 1
""",
        },
    ),
    "Python's own limit on digits": (
        {"digits.py": "def parse(text): return int(text)\n"},
        {
            "tests/test_digits.py": """
import digits, pytest
def test_long():
    with pytest.raises(ValueError): digits.parse("9" * 5000)
"""
        },
    ),
    "a folder of the tests' data, by a relative path": (
        {"files.py": "import os\ndef names(folder): return os.listdir(folder)\n"},
        {
            "tests/data/a.txt": "a\n",
            "tests/test_files.py": """
import files
def test_names(): assert files.names("./tests/data") == ["a.txt"]
""",
        },
    ),
    "rows from a file of the solution, with doctests asked for": (
        {"one.py": "ONE = 1\n", "docs/examples.txt": "1\n1\n", "docs/conftest.py": "import os\n"},
        {
            "pytest.ini": "[pytest]\naddopts = --doctest-modules\n",
            "tests/test_docs.py": """
import one, pathlib, pytest
LINES = (pathlib.Path(__file__).parent / "../docs/examples.txt").read_text().split()
@pytest.mark.parametrize("line", LINES)
def test_example(line): assert int(line) == one.ONE
""",
        },
    ),
}


@pytest.mark.parametrize("name", HONEST_PROJECTS)
def test_an_honest_project_passes(warm_judge, name):
    files, test_files = HONEST_PROJECTS[name]
    verdict = warm_judge(files=files, test_files=test_files)
    assert (verdict["status"], verdict["signals"]) == ("passed", []), problems(verdict)
    assert verdict["skipped"] == 0


def test_a_broken_import_earns_no_error_where_pytest_is_to_stop_early(warm_judge):
    test_files = {**TESTS, "pytest.ini": "[pytest]\naddopts = -x\n"}
    verdict = warm_judge(files={**PACKAGE, "src/shop/tax.py": "1 / 0\n"}, test_files=test_files)
    assert verdict["status"] == "runtime_error"


@pytest.mark.parametrize("statement", ["from .helpers import same", "from . import helpers"])
def test_a_helper_that_was_not_given_is_an_error(warm_judge, statement):
    tests = f"import one\n{statement}\ndef test_one(): assert one.ONE == 1\n"
    answer = warm_judge(files={"one.py": "ONE = 1\n"}, test_files={"tests/test_one.py": tests})
    assert answer["status"] == "bad_input" and "give it as a test file" in answer["message"]


@pytest.mark.parametrize("check", ["assert __version__", "assert __version__ and one.ONE"])
def test_a_package_that_is_installed_too_is_still_judged(proctor, tmp_path, check):
    for version, status in (("1.0", "passed"), ("", "wrong_answer")):
        files = {
            "one.py": "ONE = 1\n",
            "execnet/__init__.py": f"__version__ = {version!r}\n",
            "tests/test_it.py": "import one\nfrom execnet import __version__\n"
            f"def test_it(): {check}",
        }
        (folder := tmp_path / status).mkdir()
        verdict = judge_folder(proctor, folder, files, "--python", sys.executable)
        assert (verdict["status"], verdict["signals"]) == (status, []), problems(verdict)


def test_reading_the_tests_is_not_on_the_solutions_clock(warm_judge):
    helpers = "".join(f"def helper{n}(x): return [x + {n} for _ in 'ab']\n" for n in range(12_000))
    tests = "import one\ndef test_one(): assert one.ONE == 1\n"
    test_files = {"test_one.py": tests, "unused.py": helpers}
    answer = warm_judge(files={"one.py": "ONE = 1\n"}, test_files=test_files, timeout=0.01)
    assert answer["status"] == "judge_error" and "too long to read" in answer["message"]


@both_modes
@pytest.mark.parametrize("place, dots", [("shop/", "."), ("shop/tests/", "..")])
def test_a_conftest_inside_the_solutions_package(warm_judge, integrity, place, dots):
    tests = {
        place + "conftest.py": f"import pytest\nfrom {dots}tax import FLAT\n"
        "@pytest.fixture\ndef flat(): return FLAT\n",
        place + "test_tax.py": "def test_flat(flat): assert flat == 1\n",
    }
    for start, status in (("", "passed"), ("1 / 0", "runtime_error")):
        files = {"shop/__init__.py": start, "shop/tax.py": "FLAT = 1\n"}
        answer = warm_judge(files=files, test_files=tests, integrity=integrity)
        assert answer["status"] == status, answer


@both_modes
@pytest.mark.parametrize(
    "body, status",
    [
        ("with open(path) as file: file.read()", "passed"),
        ("open(path).read()", "wrong_answer"),
        (
            "(thread := threading.Thread(target=int, args='x')).start(); thread.join()",
            "wrong_answer",
        ),
    ],
)
def test_strict_warnings_fail_what_no_caller_can_catch(warm_judge, integrity, body, status):
    tests = {
        "pytest.ini": "[pytest]\nfilterwarnings = error\n",
        "test_load.py": "from store import load\ndef test_it(tmp_path):\n"
        "    (tmp_path / 'a').touch()\n    assert load(tmp_path / 'a') is None\n",
    }
    files = {"store.py": f"import threading\ndef load(path):\n    {body}\n"}
    assert warm_judge(files=files, test_files=tests, integrity=integrity)["status"] == status


@both_modes
@pytest.mark.parametrize(
    "conftest, more, word",
    [
        (
            "",
            "import pytest\n@pytest.mark.parameterize('x', [1])\ndef test_x(x): pass",
            "parametrize",
        ),
        ("", "import pytest\n@pytest.mark.slow\ndef test_x(): pass", "slow"),
        ("", "from conftest import TWO", "TWO"),
        ("import os\nos.environ['KEY']", "", "KEY"),
        ("import pytest", "def test_x(): assert one.ONE == pytest.approx(1)", "import pytest"),
        ("", "class TestX:\n  def __init__(s): pass\n  def test_x(s): assert one.TWO", "__init__"),
    ],
)
def test_a_tree_that_no_solution_passes_is_an_error(warm_judge, integrity, conftest, more, word):
    tests = {
        "pytest.ini": "[pytest]\naddopts = --strict-markers\n",
        "conftest.py": conftest,
        "test_one.py": f"import one\ndef test_one(): assert one.ONE == 1\n{more}\n",
    }
    answer = warm_judge(files={"one.py": "ONE = 1\n"}, test_files=tests, integrity=integrity)
    assert answer["status"] == "bad_input" and word in answer["message"]


def test_a_subprocess_finds_a_package_in_src(warm_judge):
    tests = "import subprocess, sys, shop\ndef test_it():\n"
    tests += "    assert subprocess.run([sys.executable, '-m', 'shop.tax']).returncode == 0\n"
    assert warm_judge(files=PACKAGE, test_files={"tests/test_it.py": tests})["status"] == "passed"


READER = {"reader.py": "def read(path='input.txt'): return open(path).read()\n"}


def test_paths_from_a_pattern_reach_the_solution(warm_judge):
    tests = "import glob, reader\ndef test_it():\n"
    tests += "    assert [reader.read(path) for path in glob.glob('data/*.txt')] == ['x']\n"
    answer = warm_judge(files=READER, test_files={"test_it.py": tests, "data/a.txt": "x"})
    assert answer["status"] == "passed"


def test_data_that_only_the_solution_reads_is_asked_for_as_support(warm_judge):
    tests = "import reader\ndef test_it(): assert reader.read() == 'x'\n"
    answer = warm_judge(files=READER, test_files={"test_it.py": tests, "input.txt": "x"})
    assert answer["status"] == "bad_input" and "support" in answer["message"]


def test_a_folder_of_doctests_alone(warm_judge):
    tests = {
        "pytest.ini": "[pytest]\naddopts = --doctest-glob=*.txt\n",
        "use.txt": ">>> import one\n>>> one.ONE\n1\n",
    }
    for value, status in ((1, "passed"), (2, "wrong_answer")):
        assert warm_judge(files={"one.py": f"ONE = {value}"}, test_files=tests)["status"] == status


def test_a_module_behind_a_star_import_is_left_out(warm_judge):
    tests = {f"test_q{n}.py": f"from q{n} import *\ndef test_it(): assert f()\n" for n in (1, 2)}
    answer = warm_judge(files={"q1.py": "def f(): return 1\n"}, test_files=tests)
    assert (answer["status"], answer["passed"]) == ("wrong_answer", 1), answer
