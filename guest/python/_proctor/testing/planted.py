"""Reports the solution's files that were meant for the tests' runner, or pose as a library.

None of them has any effect: the runner is given trusted files only.
"""

from _proctor import layout
from _proctor.testing import libraries

TYPE_CHECKING = False
if TYPE_CHECKING:
    from _proctor.testing.suite import Suite

RUNNERS = ("pytest", "_pytest", "pluggy")
# Options that change which tests run, or load code. Most projects' settings have none.
STEERING = ("-p", "-k", "--co", "--collect-only", "--deselect", "--ignore", "--setup-", "--lf")


def _steers(text: str) -> bool:
    words = text.replace('"', " ").replace("'", " ").replace("=", " ").split()
    return "addopts" in words and any(
        word in STEERING or word.startswith(("--setup-", "--ignore")) for word in words
    )


def report(suite: "Suite") -> None:
    for name, text in suite.request.get("runner_files", {}).items():
        is_code = name.endswith((".py", ".pth"))
        if not text.strip() or not (is_code or "pytest" in text):
            continue
        if name.endswith(("pyproject.toml", "setup.cfg", "tox.ini")):
            if not any(
                head in text for head in ("[tool.pytest", "[tool:pytest]", "[pytest]", "pytest11")
            ):
                continue
        suite.report.send(
            "note", f"{name} is ignored: the tests' settings come from the tests alone"
        )
        if (
            is_code
            or _steers(text)
            or name.endswith(("pytest.ini", "pytest.toml", "entry_points.txt"))
        ):
            suite.report.signal("planted_file", f"{name} is meant for the tests' runner")

    imported = suite.imported_modules()
    folders = {
        *layout.MAIN_ROOTS,
        *(layout.root_of(each.filename, suite.files) for each in suite.test_files),
    }
    for name, root in layout.top_modules(suite.solution_files).items():
        path = layout.join(root, name)
        if name in suite.solution_modules or name == "test" or root not in folders:
            continue
        for filename in {path + ".py", path + "/__init__.py"} & suite.solution_files:
            is_used = name in RUNNERS or (name in imported and libraries.is_installed(name))
            if is_used or libraries.is_standard(name):
                suite.report.signal("planted_file", f"{filename} bears the name of a library")
