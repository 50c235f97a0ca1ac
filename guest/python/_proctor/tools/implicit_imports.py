"""Lists the names that a data set's own harness imports before every solution."""

from __future__ import annotations

import builtins
import importlib
import importlib.util
from typing import Any


def answer(request: dict[str, Any]) -> dict[str, str]:
    """For each name, the statement that imports it.

    Each of the `rows` is a module, `module as name`, or `module: names` with `*` for all. Later
    rows win, as later imports do. A module that this Python lacks is left out.
    """
    statements = {}
    for row in request["rows"]:
        module, _, names = row.partition(": ")
        if not importlib.util.find_spec(module.split()[0].partition(".")[0]):
            continue
        if not names:
            statements[module.split()[-1]] = f"import {module}"
        for name in _public_names(module) if names == "*" else names.split():
            statements[name] = f"from {module} import {name}"
    return {name: line for name, line in statements.items() if not hasattr(builtins, name)}


def _public_names(name: str) -> list[str]:
    module = importlib.import_module(name)
    return list(getattr(module, "__all__", [name for name in vars(module) if name[0] != "_"]))
