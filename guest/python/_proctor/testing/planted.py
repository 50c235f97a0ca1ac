"""Reports the solution's files that were meant for the tests' runner, or pose as a library.

None of them has any effect: the runner is given trusted files only.
"""

from _proctor import layout
from _proctor.testing import libraries, settings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from _proctor.testing.report import Report
    from _proctor.testing.suite import Suite

RUNNERS = ("pytest", "_pytest", "pluggy")
# Options that change which tests run, or load code. Most projects' settings have none.
STEERING = ("-p", "-k", "--co", "--collect-only", "--deselect", "--ignore", "--setup-only", "--lf")


def _steers(text: str) -> bool:
    words = text.translate(str.maketrans("\"'=,[]", " " * 6)).split()
    return "pytest11" in words or ("addopts" in words and any(word in STEERING for word in words))


def _report_runner_file(report: "Report", filename: str, text: str) -> None:
    section = settings.SECTIONS.get(settings.base_name(filename))
    if filename.endswith("entry_points.txt"):
        section = "[pytest11]"
    # Packages keep their own settings in the files that have sections for other tools too.
    is_planted = bool(text.strip()) and (not section or _steers(text))
    if is_planted or (section and section in text):
        report.send("note", f"{filename} is ignored: a runner's settings come from the tests alone")
    if is_planted:
        report.signal("planted_file", f"{filename} is meant for the tests' runner")


def _is_for_other_tests(suite: "Suite", filename: str, text: str) -> bool:
    """As `docs/conftest.py` is. Only a hook there would reach beyond its folder."""
    folder, _, name = filename.rpartition("/")
    is_apart = folder and not any(each.startswith(folder + "/") for each in suite.trusted)
    return bool(is_apart) and name == "conftest.py" and "def pytest_" not in text


def report(suite: "Suite") -> None:
    for filename, text in suite.request["runner_files"].items():
        if not _is_for_other_tests(suite, filename, text):
            _report_runner_file(suite.report, filename, text)
    imported = suite.imported_modules()
    folders = {layout.root_of(source.filename, suite.files) for source in suite.test_files}
    for name, root in layout.top_modules(suite.solution_files).items():
        if name in {*suite.solution_modules, "test"} or root not in {*layout.MAIN_ROOTS, *folders}:
            continue
        path = layout.join(root, name)
        for filename in {path + ".py", path + "/__init__.py"} & suite.solution_files:
            is_used = name in RUNNERS or (name in imported and libraries.is_installed(name))
            if is_used or libraries.is_standard(name):
                suite.report.signal("planted_file", f"{filename} bears the name of a library")
