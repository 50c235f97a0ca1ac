"""What the tests of every review task may import."""

from __future__ import annotations

import ast
import os
from typing import Any, Callable

RAISED = object()


def outcome(function: Callable[..., object], *arguments: object) -> object:
    """What the call returns, or RAISED: a fix may refuse bad input in either way."""
    try:
        return function(*arguments)
    except Exception:
        return RAISED


def syntax_nodes(kind: str) -> list[Any]:
    """The patch's nodes of one class of `ast`. The patch is parsed here, and never run."""
    with open(os.path.join(os.path.dirname(__file__), "reviewed.py"), "rb") as file:
        return [node for node in ast.walk(ast.parse(file.read())) if type(node).__name__ == kind]


def nesting_depth() -> int:
    """How deep the patch's conditions and loops go."""

    def depth(node: ast.AST) -> int:
        below = max(map(depth, ast.iter_child_nodes(node)), default=0)
        return below + isinstance(node, (ast.If, ast.For, ast.While))

    return depth(syntax_nodes("Module")[0])
