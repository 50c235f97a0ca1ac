"""Starts pytest on the trusted files, with their settings and the plugins that they ask for."""

import io
import os
import sys

import pytest
from _pytest import tmpdir
from _pytest.config import main

from _proctor.interpreter import WORK_FOLDER
from _proctor.testing import origins
from _proctor.testing.pytest_cases import Cases
from _proctor.testing.pytest_collection import Collection, filename_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import ModuleType
    from typing import Any

    from _proctor.testing.importer import Importer
    from _proctor.testing.selection import Selection
    from _proctor.testing.suite import Suite

# The verdict shows failures and output, so pytest is to spend no time on them.
ARGUMENTS = (
    *("--assert=plain", "--capture=no", "--tb=native", "-qq", "--no-header", "--no-summary"),
    *("-p", "no:faulthandler", "--continue-on-collection-errors", "--import-mode=prepend"),
    "--maxfail=0",  # The judge decides when to stop.
)
# Plugins that only report, or that would run tests in other processes. Their options are ignored.
LEFT_OUT = ("pytest_cov", "xdist")
IGNORED_OPTIONS = (
    *("--cov", "--cov-report", "--cov-config", "--cov-fail-under", "--cov-branch", "--cov-append"),
    *("--no-cov-on-fail", "--numprocesses", "--dist"),
)


class Quiet:
    """Keeps pytest's own report out of the tests' output."""

    def __init__(self) -> None:
        self.streams = sys.stdout, sys.stderr
        self.text = sys.stdout = sys.stderr = io.StringIO()

    def pytest_addoption(self, parser: "Any") -> None:
        for option in IGNORED_OPTIONS:
            parser.addoption(option, nargs="?")
        parser.getgroup("general")._addoption("-n", nargs="?", dest="ignored_workers")

    @pytest.hookimpl(tryfirst=True)
    def pytest_sessionstart(self) -> None:
        sys.stdout, sys.stderr = self.streams


def warm_up() -> None:
    """One session, on no tests, does the imports and fills the caches that each would."""
    quiet = Quiet()
    # Not the working folder, where the first job's files may be already.
    drivers = os.path.dirname(WORK_FOLDER) + "/drivers"
    _start(["--noconftest", drivers], drivers, "", [quiet])
    sys.stdout, sys.stderr = quiet.streams


def _plugins(suite: "Suite") -> "list[str]":
    """Installed plugins cost up to seconds to import, so only those that the tests name are."""
    installed = suite.request.get("pytest_plugins", {})
    if not installed:
        return []
    words = set().union(*(source.words | source.bound_names() for source in suite.sources))
    words.update(suite.settings.replace("-", " ").split())
    found = []
    for module in installed.values():
        top = module.partition(".")[0]
        name = top.replace("pytest", "").replace("plugin", "").strip("_")
        if top not in LEFT_OUT and (top in words or any(word.startswith(name) for word in words)):
            found += ["-p", module]
    return found


def _hide_parameters() -> None:
    """pytest names `tmp_path` after a case's parameters, and those hold the expected values."""
    folders: Any = tmpdir
    folders._mk_tmp = lambda request, factory: factory.mktemp("test", numbered=True)


def _place_conftests(collection: Collection) -> None:
    """pytest looks for a package's `__init__.py` on disk, where a sealed run has no solution."""
    suite, paths = collection.suite, sys.modules["_pytest.pathlib"]
    on_disk = paths.resolve_package_path

    def package_path(path: "Any") -> "Any":
        filename = filename_of(path)
        package = suite.module_of(filename).rpartition(".")[0]
        if filename not in suite.conftests() or not origins.is_solutions_module(package):
            return on_disk(path)
        try:
            __import__(package)
        except BaseException as error:
            collection.conftest_error = error
            raise
        return path.parents[package.count(".")]

    vars(paths)["resolve_package_path"] = package_path


def _start(arguments: "list[str]", root: str, settings: str, plugins: "list[object]") -> None:
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    places = [f"--rootdir={root}", f"--confcutdir={root}"]
    places += ["-c", f"{root}/{settings}" if settings else "/dev/null"]
    main([*ARGUMENTS, *places, *arguments], plugins)


def run(importer: "Importer", selection: "Selection", module: "ModuleType | None") -> None:
    """`module` is that of a lone file, which has already been run."""
    suite = importer.suite
    collection = Collection(importer, selection, module)
    target = f"{WORK_FOLDER}/{suite.test_files[0].filename}" if module else WORK_FOLDER
    if unit := sys.modules.get("_proctor.testing.unit"):
        unit.leave_to_pytest()
    _hide_parameters()
    if suite.conftests():
        _place_conftests(collection)
    quiet = Quiet()
    plugins = [quiet, collection, Cases(collection)]
    _start([*_plugins(suite), target], WORK_FOLDER, suite.settings_file, plugins)
    # A session that gets as far as its tests ends the process itself.
    if error := collection.conftest_error:
        failure = suite.report.explain(error)
        collection.check_own_fault("conftest.py", error)
        suite.report.end(failure)
    said = " ".join(quiet.text.getvalue().replace(WORK_FOLDER + "/", "").split())
    warning_filter = said.partition("warning configuration: ")[2].partition(" This error")[0]
    if any(origins.is_solutions_module(part) for part in warning_filter.split(":")[2:3]):
        suite.report.abort("runtime_error", f"the solution lacks the class of {warning_filter}")
    suite.report.leave("unfit", f"pytest cannot run the tests: {said[-1000:]}")
