"""Finds the examples in the statement of a problem."""

from __future__ import annotations

import ast
import re
from typing import Any, Iterator

_LONGEST_EXAMPLE = 2000


def example_arguments(function: str, statement: str) -> Iterator[list[Any]]:
    """The arguments of each `function(1, 2)`, `Input: a = 1, b = 2` and `For a = 1` in the text."""
    for match in re.finditer(rf"\b{re.escape(function)}\s*\(", statement):
        rest = statement[match.end() :][:_LONGEST_EXAMPLE]
        yield from _first_arguments(rest[: end.start()] for end in re.finditer(r"\)", rest))
    for match in re.finditer(r"(?:\bInput:|\b[Ff]or(?= +\w+ *=))\s*(.+)", statement):
        line = match[1][:_LONGEST_EXAMPLE]
        ends = [end.start() for end in re.finditer(r"[,\s]|$", line)]
        yield from _first_arguments(line[:end] for end in reversed(ends))


def _first_arguments(texts: Iterator[str]) -> Iterator[list[Any]]:
    for text in texts:
        text = re.sub(r"\b(true|false)\b(?!['\"])", lambda word: word[0].title(), text)
        try:
            call: Any = ast.parse(f"f({text})", mode="eval").body
            nodes = [*call.args, *(keyword.value for keyword in call.keywords)]
            yield [ast.literal_eval(node) for node in nodes]
            return
        except (SyntaxError, ValueError, TypeError, AttributeError):
            continue
