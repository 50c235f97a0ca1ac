"""Finds the exceptions, as the tests run, that are a fault of theirs or of the machine.

A solution must not be able to earn such an error, so each needs the trusted text as its witness.
"""

import _ast

from _proctor.interpreter import WORK_FOLDER
from _proctor.testing import crashes, fitness, libraries, mistakes, origins, precedence, star_import
from _proctor.testing.source import chain, short_name, texts

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import TracebackType

    from _proctor.testing.source import Source
    from _proctor.testing.suite import Suite

# A reader imports any other package only for what it finds in a file or a path.
USUAL_READERS = frozenset("openpyxl pyarrow lxml bs4 html5lib tables sqlalchemy".split())
LISTING = ("glob", "iglob", "rglob", "listdir", "iterdir", "scandir", "walk")
SERVER_MODULES = frozenset(("socket", "socketserver", "http", "wsgiref"))


def _absent_library(suite: "Suite", error: BaseException) -> "str | None":
    """The package for lack of which this was raised. pandas words the error anew."""
    for each in (error, error.__cause__ or error.__context__):
        if isinstance(error, ImportError) and isinstance(each, ModuleNotFoundError):
            top = str(each).partition("No module named '")[2].partition("'")[0].partition(".")[0]
            if top.isidentifier() and fitness.is_foreign(suite, top):
                return None if libraries.is_installed(top) else top
    return None


def _path_of(entry: "TracebackType") -> str:
    return entry.tb_frame.f_code.co_filename


def _patched_modules(suite: "Suite") -> "set[str]":
    calls = [call for source in suite.sources for call in source.all(_ast.Call)]
    targets = [texts(call)[:1] for call in calls if {"patch", "monkeypatch"} & set(chain(call))]
    return {"".join(target).partition(".")[0] for target in targets}


def _reads(source: "Source", line: int) -> bool:
    calls = source.around(line, _ast.Call)
    return any(short_name(call.func).startswith(("read_", "ExcelFile")) for call in calls)


def _quoted_name(error: BaseException) -> str:
    """Of a NameError or an ImportError."""
    return str(error).partition("name '")[2].partition("'")[0]


def _lacks_helper(suite: "Suite", error: ImportError) -> bool:
    """Whether the tests lack a module or a name of their own, as when a file was left out."""
    name = str(error.name)
    top = name.partition(".")[0]
    if top not in suite.trusted_modules - suite.solution_modules:
        return False
    if type(error) is ModuleNotFoundError:
        return True
    # The module might have had the missing name from the solution.
    missing = _quoted_name(error)
    return not any(
        source.starred or missing in source.bound_names() or source.words & star_import.DYNAMIC
        for source in suite.sources
        if source.module == name
    )


def _check_system(suite: "Suite", error: OSError, entries: "list[TracebackType]") -> None:
    own = [entry for entry in entries if origins.file_of(entry) in suite.trusted]
    if not own:
        return
    outer, inner = (suite.source(str(origins.file_of(entry))) for entry in (own[0], own[-1]))
    place, library = f"{inner.filename}:{own[-1].tb_lineno}", _path_of(entries[-1])
    name = str(error.filename)
    if type(error) is PermissionError and library.endswith(("/socket.py", "/socketserver.py")):
        if not SERVER_MODULES.isdisjoint(inner.modules) and "urlopen" not in inner.words:
            suite.report.leave("unfit", f"{place}: the tests need a network, which a box lacks")
    elif type(error) is FileNotFoundError and library.endswith("/subprocess.py"):
        if "/" not in name and "." not in name and name in inner.strings():
            suite.report.leave("missing", f"the tests run {name} ({place})", f"install {name}")
    elif type(error) is FileNotFoundError and precedence.precedes_solution(suite, outer, own[0]):
        if not any(each.endswith(name.rpartition("/")[2]) for each in suite.trusted):
            suite.report.leave("unfit", f"{place}: the tests read {name}, which was not given")


def _check_unshared_data(suite: "Suite", error: FileNotFoundError) -> None:
    """A file among the tests that they never name can only be meant for the solution."""
    path = error.filename if type(error.filename) is str else ""
    name = path.rpartition("/")[2]
    given = [each for each in suite.trusted if ("/" + path).endswith("/" + each)]
    if given and not name.endswith(".py") and not any(name in text for text in suite.strings()):
        if not suite.mentions(*LISTING) and given[0] not in suite.request["support"]:
            said = f"the solution reads {given[0]}, which only the tests can see"
            suite.report.leave("unfit", said + "; give it as a support file")


def check(suite: "Suite", error: BaseException) -> None:
    """Ends the run with an error, if the exception is no fault of the solution."""
    absent = _absent_library(suite, error)
    if absent and suite.request.get("is_reference"):
        fitness.leave_missing(suite, absent, "their reference fails without it")
    if type(error) is FileNotFoundError and hasattr(error, "__solution_traceback__"):
        _check_unshared_data(suite, error)
    if hasattr(error, "__solution_traceback__") or origins.provocation(error):
        return
    entries = origins.entries(error)
    places = [(name, entry.tb_lineno) for entry in entries if (name := origins.file_of(entry))]
    if any(name in suite.solution_files for name, _ in places):
        return
    if type(error).__name__ == "Failed" and str(error).startswith(("ScopeMismatch", 'Fixture "')):
        suite.report.leave("unfit", "pytest cannot run the tests: " + str(error).partition("\n")[0])
    if type(error) is NameError and places and not suite.report.failed:
        name = _quoted_name(error)
        if name and mistakes.is_forgotten(suite, suite.source(places[-1][0]), places[-1][1], name):
            suite.report.leave(
                "unfit", "{}:{}: the tests do not import {}".format(*places[-1], name)
            )
    if isinstance(error, OSError):
        _check_system(suite, error, entries)
    if not isinstance(error, ImportError):
        return crashes.check(suite, error, entries)
    last_own = max((at for at, each in enumerate(entries) if origins.file_of(each)), default=0)
    if absent and places and any("-packages/" in _path_of(e) for e in entries[last_own + 1 :]):
        if absent in USUAL_READERS or not _reads(suite.source(places[-1][0]), places[-1][1]):
            fitness.leave_missing(suite, absent, "{}:{}: a library imports it".format(*places[-1]))
    top = str(error.name).partition(".")[0]
    if places and _lacks_helper(suite, error):
        said = str(error).replace(WORK_FOLDER + "/", "")
        suite.report.leave("unfit", "{}:{}: {}; give it as a test file".format(*places[-1], said))
    if not fitness.is_foreign(suite, top):
        return
    if places and top in suite.imported_modules():
        fitness.leave_missing(suite, str(error.name), "{}:{}: {}".format(*places[-1], error))
    if top in _patched_modules(suite) and not libraries.is_installed(top):
        if not suite.is_project or top in libraries.WELL_KNOWN:
            fitness.leave_missing(suite, top, "they patch it")
