"""Refuses tests that can judge no solution, or that need a package which is not installed.

A solution must not be able to earn such an error, so each rests on the trusted text.
"""

import _ast
import sys

from _proctor import failures, layout
from _proctor.testing import checks, libraries, mistakes, origins, star_import
from _proctor.testing.source import FUNCTIONS, chain, walk

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Collection, NoReturn

    from _proctor.testing.report import Report
    from _proctor.testing.source import Source
    from _proctor.testing.suite import Suite

# Where a package is not named as its module is.
PACKAGES = {
    "sklearn": "scikit-learn",
    "cv2": "opencv-python",
    "PIL": "pillow",
    "yaml": "pyyaml",
    "bs4": "beautifulsoup4",
    "dateutil": "python-dateutil",
}
EFFECTS = ("open", "read_text", "exists", "stdout", "redirect_stdout", "readouterr", "getvalue")
FAILING = ("exit", "quit", "abort", "testmod", "testfile")
RUNNING = ("subprocess", "runpy", "importlib", "exec", "system", "open", "read_text", "exists")
ALWAYS_TRUE = (_ast.Tuple, _ast.GeneratorExp)
EQUALITIES = (_ast.Eq, _ast.NotEq)


def leave_missing(suite: "Suite", module: str, place: str = "") -> "NoReturn":
    python = "Python " + sys.version.split()[0]
    what = f"the tests need {module}{place and f' ({place})'}, which {python} lacks"
    top = module.partition(".")[0]
    remedy = f"{sys.executable} -m pip install {PACKAGES.get(top, top)}"
    if libraries.is_standard(top):
        remedy = "a Python that has it, given with --python"
    suite.report.leave("missing", what, remedy)


def leave_unparsed(report: "Report", error: SyntaxError) -> "NoReturn":
    place = f"{failures.users_file(str(error.filename))}:{error.lineno}"
    report.leave("unfit", f"{place}: the tests do not compile: {failures.summary(error)}")


def require(suite: "Suite", module: str) -> None:
    if module not in sys.modules and not libraries.is_installed(module):
        leave_missing(suite, module)
    __import__(module)


def is_foreign(suite: "Suite", module: str) -> bool:
    if module in suite.solution_modules:
        return False
    return not any(module in name.replace(".py", "").split("/") for name in suite.trusted)


def _check_imports(suite: "Suite", source: "Source") -> None:
    """Those at the top of a file. One in a function or under an `if` may never be needed."""
    for node in source.tree.body:
        if type(node) is _ast.Import:
            modules = [alias.name for alias in node.names]
        elif type(node) is _ast.ImportFrom:
            modules = [source.origin(node)]
        elif source.words.isdisjoint(("importorskip", "allow_module_level", "SkipTest")):
            continue
        else:
            return
        for module in modules:
            top = module.partition(".")[0]
            if (
                top not in sys.modules
                and is_foreign(suite, top)
                and not libraries.is_installed(top)
            ):
                if not _reaches_solution(suite):
                    _leave_unreached(suite, f"they import {top}, which is not installed, and not")
                leave_missing(suite, top, f"{source.filename}:{node.lineno}")


def check_skip(suite: "Suite", skip: BaseException) -> None:
    """For a skip of all the tests: `importorskip` of a library means that they need it."""
    words = str(skip).split("'")
    if words[0] == "could not import " and is_foreign(suite, words[1].partition(".")[0]):
        leave_missing(suite, words[1])


def _names_solution(suite: "Suite", source: "Source") -> bool:
    """As a string, to load or run it by other means than `import`."""
    # One in a side folder, such as `docs/conf.py`, is less likely meant, so its ending must show.
    names = [
        name if root in layout.MAIN_ROOTS or not suite.is_project else name + ".py"
        for name, root in suite.solution_roots.items()
    ]
    return any(name in text for text in source.strings() for name in names)


def _reaches_solution(suite: "Suite") -> bool:
    return (
        any(
            not suite.solution_modules.isdisjoint(source.modules) or _names_solution(suite, source)
            for source in suite.sources
        )
        or suite.has_doctest_files
    )


def _uses_solution(suite: "Suite", source: "Source") -> bool:
    """Whether a name that the file takes from the solution is used, and not defined over."""
    replaced = {node.name for node in source.tree.body if isinstance(node, checks.DEFINITIONS)}
    names = {name for name, path in source.imports.items() if suite.is_in_solution(path)}
    used = star_import.used_names(source)
    if not used.isdisjoint(names - replaced) or _names_solution(suite, source):
        return True
    # Importing a module runs it, and the tests may check what that prints or writes.
    is_run = any(source.imports[name] in suite.solution_modules for name in names)
    subjects = [getattr(node.test, "left", node.test) for node in source.all(_ast.Assert)]
    called = {getattr(getattr(node, "func", None), "id", "") for node in subjects}
    checks_a_copy = bool(called) and called <= replaced and source.words.isdisjoint(EFFECTS)
    return is_run and not checks_a_copy


def _asserts_in_vain(source: "Source") -> "tuple[int, str] | None":
    """The line and the mistake, for a file that compares values and can never fail for it."""
    statements = source.all(_ast.Assert, _ast.Expr, _ast.With, _ast.AsyncWith)
    found = [node for node in statements if checks.is_check(node) or checks.is_dead_end(node)]
    if source.all(_ast.Raise) or any(word.endswith(FAILING) for word in source.words):
        return None
    if found:
        if all(type(getattr(node, "test", None)) in ALWAYS_TRUE for node in found):
            return found[0].lineno, "an assertion of a tuple or a generator is always true"
        return None
    for node in source.all(_ast.If, _ast.Expr) if not source.all(_ast.Return) else ():
        if type(node) is _ast.Expr and type(node.value) is _ast.Compare:
            return node.lineno, "the result of a comparison is not asserted"
        parts = walk(node)
        if any(type(part) is _ast.Compare and type(part.ops[0]) in EQUALITIES for part in parts):
            if not checks.is_main_guard(node) and ["print"] in map(chain, parts):
                return node.lineno, "the result of a comparison is only printed"
    return None


def _is_only_values(suite: "Suite") -> bool:
    """As the ground truth of a problem in mathematics is."""
    script = [n for n in suite.test_files[0].tree.body if n.lineno < suite.request["prompt_line"]]
    return all(
        type(node) in (_ast.Expr, _ast.Assign) and type(node.value) is not _ast.Call
        for node in script
    )


def _leave_unreached(suite: "Suite", how: str) -> "NoReturn":
    modules = ", ".join(sorted(suite.solution_modules)) or "any of its modules"
    suite.report.leave("unfit", f"the tests never reach the solution: {how} {modules}")


def check_before_running(suite: "Suite") -> None:
    if not suite.conftests():  # One may leave files out, or change the import path.
        for source in suite.test_files:
            _check_imports(suite, source)
    if not _reaches_solution(suite):
        if any(source.all(_ast.Call) for source in suite.sources):
            _leave_unreached(suite, "they do not import")
        suite.report.unfit = "the tests never reach the solution: they call nothing"
    elif len(suite.sources) == 1 and not _uses_solution(suite, suite.sources[0]):
        nodes = suite.sources[0].all(_ast.Assert, _ast.Expr, _ast.With)
        if any(map(checks.is_check, nodes)):
            _leave_unreached(suite, "they use nothing that they import from")
    for source in () if suite.conftests() or suite.settings_file else suite.test_files:
        if slip := mistakes.first(suite, source):
            suite.report.leave("unfit", slip)
    if suite.is_script and _is_only_values(suite):
        suite.report.leave("unfit", "the tests are a value or a formula, and check nothing")
    if len(suite.sources) == 1 and (mistake := _asserts_in_vain(suite.sources[0])):
        said = "{}:{}: {}".format(suite.sources[0].filename, *mistake)
        suite.report.leave("unfit", said + ", so the tests check nothing")


def _checks_anything(source: "Source") -> bool:
    """Whether the file's top level, with all that it names, holds a check."""
    statements = [node for node in source.tree.body if not isinstance(node, checks.DEFINITIONS)]
    return any(
        checks.is_check(node) or type(node) is _ast.Raise or "exit" in chain(node)
        for node in checks.reached(statements, checks.definitions(source.tree.body))
    )


def check_program(suite: "Suite", source: "Source") -> None:
    """Refuses a file without tests to collect, whose only assertions nothing calls."""
    if checks.defines_tests(source):
        return
    for node in checks.definitions(source.tree.body):
        is_uncalled = node.name not in source.words and not node.decorator_list
        if isinstance(node, FUNCTIONS) and is_uncalled and checks.has_check(node):
            message = f"{source.filename}:{node.lineno}: nothing calls {node.name}"
            if not _checks_anything(source):
                suite.report.leave("unfit", message + ", so the tests check nothing")
            suite.report.send("note", message)


def is_shaped_by_solution(suite: "Suite") -> bool:
    """Whether its values may take part in collection, as the rows of a `parametrize` can."""
    for source in suite.sources:
        roots = [node for node in source.tree.body if not isinstance(node, checks.DEFINITIONS)]
        for node in source.all(*checks.DEFINITIONS):
            roots += [node] if node.name.startswith("pytest_") else node.decorator_list
        nodes = checks.reached(roots, checks.definitions(source.tree.body))
        if any(type(node) is _ast.Name and suite.is_solutions(source, node) for node in nodes):
            return True
    return False


def may_have_run_solution(suite: "Suite") -> bool:
    return suite.report.has_met_solution or any(
        _names_solution(suite, source) and not source.words.isdisjoint(RUNNING)
        for source in suite.sources
    )


def check_all_defined(
    suite: "Suite", source: "Source", names: "Collection[str]", leaving: BaseException
) -> None:
    """For a file whose own code has exited, as `unittest.main()` does."""
    for node in source.tree.body:
        if isinstance(node, checks.DEFINITIONS) and checks.is_test(node) and node.name not in names:
            if cause := origins.provocation(leaving):
                suite.report.end(suite.report.explain(cause))
            if not suite.report.failed:
                place = f"{source.filename}:{node.lineno}"
                suite.report.leave(
                    "unfit", f"{place}: the file exits before it defines {node.name}"
                )
