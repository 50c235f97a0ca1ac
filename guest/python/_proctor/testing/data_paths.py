"""Follows the paths of the tests' data files, which are in no folder of the solution's box.

Names are followed by their spelling, and only a function's variables are kept apart, so this finds
too much rather than too little.
"""

import _ast
import builtins

from _proctor.testing import portable
from _proctor.testing.source import FUNCTIONS, chain, short_name, texts, walk

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Iterator

    from _proctor.testing.source import Source
    from _proctor.testing.suite import Suite

PYTEST_PATHS = ("rootpath", "rootdir", "fspath")


def _arguments(call: "Any") -> "list[Any]":
    return [*call.args, *(keyword.value for keyword in call.keywords)]


class DataPaths:
    def __init__(self, suite: "Suite", source: "Source", data: "list[str]") -> None:
        self.suite, self.source = suite, source
        self.names = {"__file__", *PYTEST_PATHS}
        self.relative: set[str] = set()  # The files, and the folders above them.
        for name in () if suite.request.get("starts_in_shared_folder") else data:
            parts = name.split("/")
            for path in ("/".join(parts[:end]) for end in range(1, len(parts) + 1)):
                self.relative.update((path, f"{path}/", f"./{path}", f"./{path}/"))
        sources = [source, *map(suite.source, suite.conftests())]
        self.functions = {node.name: node for each in sources for node in each.all(*FUNCTIONS)}
        self.variables: dict[Any, str] = {}  # By node: its name, with that of its function.
        for function in (node for each in sources for node in each.all(*FUNCTIONS)):
            nodes = walk(function)
            names = [node for node in nodes if type(node) is _ast.Name]
            own = {node.id for node in names if type(node.ctx) is _ast.Store}
            own -= {node.arg for node in nodes if type(node) is _ast.arg}
            own -= {name for node in nodes if type(node) is _ast.Global for name in node.names}
            for node in names:
                if node.id in own:
                    self.variables.setdefault(node, f"{function.name} {node.id}")
        count = 0
        while count != (count := len(self.names)):
            for each in sources:
                self.names.update(self.receivers(each))

    def name_of(self, node: "Any") -> str:
        return self.variables.get(node) or short_name(node)

    def matches(self, pattern: str) -> bool:
        from fnmatch import fnmatchcase

        return any(fnmatchcase(path, pattern.replace("**/", "*")) for path in self.relative)

    def is_path(self, node: "Any") -> bool:
        if type(node) is _ast.Constant:
            is_pattern = type(node.value) is str and "*" in node.value and len(node.value) > 2
            return node.value in self.relative or (is_pattern and self.matches(str(node.value)))
        if type(node) is _ast.Call and short_name(node.func) in portable.READING:
            return False
        if self.name_of(node) in self.names or (
            short_name(node) == "path" and chain(node)[:1] == ["request"]
        ):
            return True
        children = [getattr(node, field, None) for field in node._fields]
        parts = [part for each in children for part in (each if type(each) is list else [each])]
        return any(self.is_path(part) for part in parts if isinstance(part, _ast.AST))

    def receivers(self, source: "Source") -> "Iterator[str]":
        """The variables, functions and parameters that are given a path."""
        for node in source.all(_ast.Assign, _ast.AnnAssign, _ast.For, _ast.comprehension):
            value = getattr(node, "iter", None) or node.value
            if value and self.is_path(value):
                for target in getattr(node, "targets", None) or [node.target]:
                    yield from filter(None, map(self.name_of, getattr(target, "elts", [target])))
        for function in source.all(*FUNCTIONS):
            results = [node for node in walk(function) if type(node) in (_ast.Return, _ast.Yield)]
            if any(map(self.is_path, results)):
                yield function.name
        for call in source.all(_ast.Call):
            if any(map(self.is_path, _arguments(call))):
                if short_name(call.func) == "parametrize":
                    yield from "".join(texts(call)[:1]).replace(",", " ").split()
                elif function := self.functions.get(short_name(call.func)):
                    yield from (each.arg for each in function.args.args if each.arg != "self")

    def passing(self) -> "Iterator[Any]":
        """The calls that may hand a path to the solution."""
        for call in self.source.all(_ast.Call):
            name = short_name(call.func)
            is_ours = (
                self.source.path(call)
                or name in self.functions
                or name.startswith("assert")
                or (type(call.func) is _ast.Name and hasattr(builtins, name))
                or self.is_path(call.func)
            )
            if not is_ours or self.suite.is_solutions(self.source, call):
                if any(map(self.is_path, _arguments(call))):
                    yield call
