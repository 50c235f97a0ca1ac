"""Runs the tests that the file defines and never calls, each as a case."""

import _ast
import sys

from _proctor.testing import instruments
from _proctor.testing.source import FUNCTIONS, is_test_name, walk

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable, Iterator, Tuple

    from _proctor.testing.report import Report
    from _proctor.testing.source import Source

    Test = Tuple[str, Callable[[], object]]

FIXTURES = ("capsys", "capfd", "caplog", "monkeypatch", "tmp_path", "tmpdir")


def _definitions(statements: "list[Any]") -> "dict[str, Any]":
    """The functions and classes of one scope, also inside `if` and the like."""
    found = {}
    for node in statements:
        if isinstance(node, (*FUNCTIONS, _ast.ClassDef)):
            found[node.name] = node
        else:
            for field in ("body", "handlers", "orelse", "finalbody"):
                found.update(_definitions(getattr(node, field, [])))
    return found


def _is_left_over(node: "Any") -> bool:
    is_test = isinstance(node, FUNCTIONS) and is_test_name(node.name)
    return is_test and instruments.first_line(node) not in instruments.entered


def _needs_arguments(node: "Any", given: int) -> bool:
    """A decorator, such as `mock.patch`, may supply them."""
    required = len(node.args.posonlyargs) + len(node.args.args) - len(node.args.defaults)
    return required > given and not node.decorator_list


def _finish(result: "Any") -> None:
    """The body of a coroutine or a generator has not run yet."""
    if type(result).__name__ == "coroutine":
        import asyncio

        asyncio.run(result)
    elif type(result).__name__ == "generator":
        for _ in result:
            pass


def _variants(name: str, function: "Any") -> "Iterator[tuple[str, dict[str, object]]]":
    """One for each combination of `pytest.mark.parametrize`."""
    variants: list[dict[str, object]] = [{}]
    for mark in getattr(function, "pytestmark", ()):
        if mark.name == "parametrize":
            keys, rows = mark.args[:2]
            keys = keys.replace(",", " ").split() if isinstance(keys, str) else keys
            rows = [
                row.values if hasattr(row, "marks") else row if keys[1:] else [row] for row in rows
            ]
            variants = [{**known, **dict(zip(keys, row))} for known in variants for row in rows]
    for index, arguments in enumerate(variants):
        yield f"{name}[{index}]" if arguments else name, arguments


def _hook(owner: object, names: "tuple[str, ...]", subject: object) -> None:
    for name in names:
        if hook := getattr(owner, name, None):
            wanted = hook.__code__.co_argcount - hasattr(hook, "__self__")
            _finish(hook(subject) if wanted else hook())


def _test(owner: "Callable[[], object]", name: str, arguments: "Any", scope: str) -> "Any":
    def run() -> None:
        holder = owner()
        function = getattr(holder, name)
        for mark in getattr(function, "pytestmark", ()):
            if mark.name == "skip" or (mark.name == "skipif" and any(mark.args)):
                sys.modules["pytest"].skip(mark.kwargs.get("reason", ""))
        in_class = scope == "method"
        _hook(holder, (f"setup_{scope}", *(("setUp", "setup") if in_class else ())), function)
        try:
            _finish(function(**arguments))
        finally:
            _hook(holder, (f"teardown_{scope}", *(("tearDown",) if in_class else ())), function)

    return run


def _class_tests(kind: "Any", definitions: "dict[str, Any]") -> "Iterator[Test]":
    methods: dict[str, Any] = {}
    for base in reversed(kind.__mro__):
        if type(definitions.get(base.__name__)) is _ast.ClassDef:
            methods.update(_definitions(definitions[base.__name__].body))
    names = [
        name
        for name, node in methods.items()
        if _is_left_over(node) and not _needs_arguments(node, 1)
    ]
    prepared: list[bool] = []

    def instance() -> object:
        if not prepared:
            prepared.append(True)
            _hook(kind, ("setup_class", "setUpClass"), kind)
        return kind()

    for name in names:
        for label, arguments in _variants(f"{kind.__name__}.{name}", getattr(kind, name)):
            yield label, _test(instance, name, arguments, "method")


def _is_test_class(kind: object) -> bool:
    """A plain class that is named as a test, and that is not a mixin for others."""
    if type(kind) is not type or any(base.__name__ == "TestCase" for base in kind.__mro__):
        return False
    return "Test" in kind.__name__ and not type.__subclasses__(kind)


def _collect(definitions: "dict[str, Any]", names: "dict[str, Any]") -> "list[Test]":
    module = sys.modules["__main__"]
    tests: list[Test] = []
    for name, node in definitions.items():
        if type(node) is _ast.ClassDef:
            if _is_test_class(names[name]):
                tests += _class_tests(names[name], definitions)
        elif _is_left_over(node) and not _needs_arguments(node, 0):
            for label, arguments in _variants(name, names[name]):
                tests.append((label, _test(lambda: module, name, arguments, "function")))
    return tests


def _report_uncallable(source: "Source", report: "Report", others_ran: bool) -> None:
    """A test that takes arguments may be a spare helper; it must not be all there is."""
    uncallable = [
        node
        for node in _definitions(source.tree.body).values()
        if _is_left_over(node) and _needs_arguments(node, 0) and node.name not in source.words
    ]
    inside = sum(type(node) is _ast.Assert for node in walk(*uncallable))
    is_spare = (others_ran or inside < len(source.all(_ast.Assert))) and not any(
        _takes_fixture(node, source) for node in uncallable
    )
    for node in uncallable:
        message = f"{node.name} takes arguments, and nothing calls it"
        if is_spare:
            report.send("note", message)
        else:
            report.case(node.name, {"status": "incomplete", "message": message})


def _takes_fixture(node: "Any", source: "Source") -> bool:
    return "fixture" in source.words or any(each.arg in FIXTURES for each in node.args.args)


def _run_case(name: str, test: "Callable[[], object]", report: "Report") -> None:
    report.send("start", name)
    failure = None
    try:
        test()
    except BaseException as error:
        failure = report.explain(error)
        if type(error).__name__ in ("SkipTest", "Skipped"):
            report.skip(name, error)
            failure = None
        elif isinstance(error, SystemExit) and error.code in (None, 0):
            failure = None
    report.case(name, failure)


def run(source: "Source", names: "dict[str, Any]", report: "Report") -> None:
    if "unittest" in sys.modules:
        from _proctor.testing import unit

        unit.run_leftovers(names, report)
    everything = _definitions(source.tree.body)
    definitions = {name: node for name, node in everything.items() if name in names}
    tests = _collect(definitions, names)
    others_ran = bool(tests or report.cases or instruments.entered)
    main = definitions.get("main")
    if not others_ran and "main" not in source.words and isinstance(main, FUNCTIONS):
        if not _needs_arguments(main, 0):
            tests, others_ran = [("main", lambda: _finish(names["main"]()))], True
    _report_uncallable(source, report, others_ran)
    if not tests:
        return
    report.send("plan", [name for name, _ in tests])
    try:
        _hook(sys.modules["__main__"], ("setup_module",), sys.modules["__main__"])
    except BaseException as error:
        report.end(report.explain(error))
    for name, test in tests:
        _run_case(name, test, report)
