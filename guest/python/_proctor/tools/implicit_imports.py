"""Lists the names that a data set's own harness imports before every solution."""

from __future__ import annotations

import builtins
import importlib
import importlib.util
from typing import Any

# A module, or a module and the names taken from it. Later rows win, as later imports do.
_LIVECODEBENCH = (
    "string re datetime collections heapq bisect copy math random statistics itertools functools "
    "operator io sys json"
).split()
_ROWS = {
    "apps": [
        *"sys time itertools collections math fractions random heapq".split(),
        "sys: stdin stdout",
        "itertools: accumulate combinations permutations product",
        "collections: ChainMap Counter OrderedDict defaultdict deque",
        "functools: lru_cache",
        "math: ceil cos exp fabs floor gcd log log2 sin sqrt tan",
        "typing: List Tuple",
        "heapq: *",
    ],
    "livecodebench": [
        *(f"{module}: *" for module in (*_LIVECODEBENCH, "builtins", "typing")),
        *_LIVECODEBENCH,
    ],
}


def answer(request: dict[str, Any]) -> dict[str, str]:
    """For each name, the statement that imports it."""
    statements = {}
    for row in _ROWS[request["format"]]:
        module, _, names = row.partition(": ")
        if not names:
            statements[module] = f"import {module}"
        for name in _public_names(module) if names == "*" else names.split():
            statements[name] = f"from {module} import {name}"
    if request["format"] == "apps" and importlib.util.find_spec("numpy"):
        statements["np"] = "import numpy as np"
    return {name: line for name, line in statements.items() if not hasattr(builtins, name)}


def _public_names(name: str) -> list[str]:
    module = importlib.import_module(name)
    return list(getattr(module, "__all__", [name for name in vars(module) if name[0] != "_"]))
