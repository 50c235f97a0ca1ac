"""Fails where modules of the Python driver import each other, even inside functions."""

from __future__ import annotations

import ast
import sys
from pathlib import Path
from typing import Iterator

from graphlib import CycleError, TopologicalSorter


def run_time_imports(node: ast.AST) -> Iterator[ast.Import | ast.ImportFrom]:
    if isinstance(node, (ast.Import, ast.ImportFrom)):
        yield node
    is_for_types = isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"
    for child in getattr(node, "orelse", []) if is_for_types else ast.iter_child_nodes(node):
        yield from run_time_imports(child)


def imported_names(module: str, tree: ast.AST) -> Iterator[str]:
    for node in run_time_imports(tree):
        origin: list[str] = []
        if isinstance(node, ast.ImportFrom):
            origin = module.split(".")[: -node.level] + ([node.module] if node.module else [])
            yield ".".join(origin)
        yield from (".".join([*origin, alias.name]) for alias in node.names)


def circle(root: Path) -> list[str]:
    trees = {
        ".".join(path.relative_to(root).with_suffix("").parts): ast.parse(path.read_bytes())
        for path in sorted(root.rglob("*.py"))
    }
    graph = {name: trees.keys() & imported_names(name, tree) for name, tree in trees.items()}
    try:
        TopologicalSorter(graph).prepare()
    except CycleError as error:
        return list(reversed(error.args[1]))
    return []


if __name__ == "__main__":
    found = circle(Path(sys.argv[1] if sys.argv[1:] else "guest/python"))
    sys.exit("an import circle: " + " -> ".join(found) if found else None)
