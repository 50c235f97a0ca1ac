"""A pytest plugin that turns its items and their reports into the cases of the protocol."""

import inspect

import pytest

from _proctor.testing import checks, fitness, quick
from _proctor.testing.pytest_collection import filename_of, unknown_fixtures
from _proctor.testing.source import FUNCTIONS, walk

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Iterator

    from _proctor.testing.origins import Failure
    from _proctor.testing.pytest_collection import Collection


def _fixtures(item: "Any") -> "list[tuple[str, str]]":
    found = []
    for name, definitions in item._fixtureinfo.name2fixturedefs.items():
        for definition in definitions:
            function = inspect.unwrap(definition.func)
            filename = filename_of(function.__code__.co_filename)
            found.append((filename, function.__qualname__ if filename else name))
    return found


def _is_skipped(item: "Any") -> bool:
    return any(mark.name in ("skip", "skipif", "xfail") for mark in item.iter_markers())


class Cases:
    def __init__(self, collection: "Collection") -> None:
        self.collection = collection
        self.selection = collection.selection
        self.suite, self.report, self.host = (
            collection.suite,
            collection.report,
            collection.importer.host,
        )
        self.failure: Failure | None = None
        self.skip_reason: str | None = None

    def name_of(self, item: "Any") -> str:
        # The rows that a test lacks here may be there in a shared run.
        name: str = item.nodeid.replace("[NOTSET]", "")
        if self.suite.is_tree and not self.collection.lone_module:
            return name
        path, bracket, parameters = name.partition("::")[2].partition("[")
        return path.replace("::", ".") + bracket + parameters

    def admits(self, item: "Any") -> bool:
        name, filename = self.name_of(item), filename_of(item.path)
        if not isinstance(item, pytest.Function):
            return self.selection.admits_foreign(
                name, f"{filename} has doctests, which are not analysed"
            )
        if (unknown := unknown_fixtures(item)) and not _is_skipped(item):
            self.leave_unknown_fixture(name, unknown[0])
        classes = [node.name for node in item.listchain() if isinstance(node, pytest.Class)]
        qualname = ".".join([*classes, item.originalname])
        return self.selection.admits(name, filename, qualname, _fixtures(item))

    def leave_unknown_fixture(self, name: str, fixture: object) -> None:
        self.report.leave(
            "unfit", f"{name} cannot run: no trusted file or plugin has the fixture {fixture!r}"
        )

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection_finish(self, session: "Any") -> None:
        collection, selection = self.collection, self.selection
        with_items = {filename_of(item.path) for item in session.items}
        items = [item for item in session.items if not collection.is_helper(item)]
        items = [item for item in items if selection.wants(self.name_of(item))]
        files = [filename for filename, _ in selection.deferred]
        session.items[:] = filter(self.admits, items)
        if self.suite.is_tree and not collection.lone_module:
            self.report.send("resumable")
        selection.announce([*map(self.name_of, items), *files])
        for filename in collection.programs:
            source = self.suite.source(filename)
            if filename not in with_items and checks.has_check(source.tree):
                fitness.check_program(self.suite, source)
                self.report.case(filename, None)
        if not collection.lone_module and selection.only is None:
            if not items and not self.report.cases:
                self.report.leave("unfit", "pytest finds no test in the tests' files")
            for source in self.suite.test_files:
                if (
                    source.filename not in collection.collected
                    and source.filename not in with_items
                ):
                    self.report.send("note", f"pytest does not collect {source.filename}")

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_protocol(self, item: "Any") -> "Iterator[None]":
        name = self.name_of(item)
        self.failure = self.skip_reason = None
        self.report.send("start", name)
        outcome: Any = yield
        if outcome.excinfo:  # KeyboardInterrupt and `pytest.exit` end the session.
            self.report.end(self.report.explain(outcome.excinfo[1]))
        self.host.after_test()
        if self.skip_reason is not None and not self.failure:
            self.report.skip(name, self.skip_reason)
        else:
            self.report.case(name, self.failure)

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, item: "Any", call: "Any") -> "Iterator[None]":
        outcome: Any = yield
        result = outcome.get_result()
        error = call.excinfo.value if call.excinfo else None
        if isinstance(error, pytest.FixtureLookupError) and self.is_spelled(error.argname):
            self.leave_unknown_fixture(self.name_of(item), error.argname)
        failure = self.report.explain(error) if error else None
        if result.failed:
            self.failure = (
                self.failure
                or failure
                or {"status": "wrong_answer", "message": str(result.longrepr)}
            )
        elif hasattr(result, "wasxfail") and result.skipped:
            self.report.forgive()
            self.skip_reason = "it is expected to fail" + (
                result.wasxfail and f": {result.wasxfail}"
            )
        elif result.skipped:
            self.skip_reason = str(error or "")
            if self.skip_reason.startswith("got empty parameter set") and self.has_their_rows(item):
                self.report.forfeit("the solution gave it no parameters")
        elif call.when == "call":
            self.skip_reason = None  # That of a subtest.

    def is_spelled(self, fixture: object) -> bool:
        """A fixture that is asked for as the test runs may be named by the solution's answer."""
        return any(fixture in (*each.strings(), *each.bound_names()) for each in self.suite.sources)

    def has_their_rows(self, item: "Any") -> bool:
        source = self.suite.source(filename_of(item.path))
        tests = [node for node in source.all(*FUNCTIONS) if node.name == item.originalname]
        nodes = walk(*(each for test in tests for each in test.decorator_list))
        return any(self.suite.is_solutions(source, node) for node in nodes)

    def pytest_pyfunc_call(self, pyfuncitem: "Any") -> "bool | None":
        """pytest would refuse a coroutine function that no plugin has taken, and pass a `False`."""
        if inspect.isgeneratorfunction(pyfuncitem.obj) or inspect.isasyncgenfunction(
            pyfuncitem.obj
        ):
            return None
        quick.finish(
            pyfuncitem.obj(
                **{name: pyfuncitem.funcargs[name] for name in pyfuncitem._fixtureinfo.argnames}
            )
        )
        return True

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_call(self, item: "Any") -> "Iterator[None]":
        """A lone file's plain class may name its fixtures as `unittest` does."""
        holder = getattr(item, "instance", None) if self.collection.lone_module else None
        if holder is not None and type(item) is pytest.Function:
            test = item.runtest

            def with_fixtures() -> None:
                for name in ("setUp", "setup"):
                    if inspect.ismethod(method := getattr(holder, name, None)):
                        if name not in item.fixturenames:
                            method()
                if inspect.ismethod(method := getattr(holder, "tearDown", None)):
                    item.addfinalizer(method)
                test()

            item.runtest = with_fixtures  # type: ignore[method-assign]
        yield

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtestloop(self) -> "Iterator[None]":
        outcome: Any = yield
        stopped = outcome.excinfo and not isinstance(outcome.excinfo[1], pytest.Session.Failed)
        if stopped:
            self.report.end(self.report.explain(outcome.excinfo[1]))
        self.report.end()

    def pytest_keyboard_interrupt(self, excinfo: "Any") -> None:
        """During collection, where the solution is imported."""
        self.report.end(self.report.explain(excinfo.value))
