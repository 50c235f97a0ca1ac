"""Fails on an include that points up the layers of src/, or from one feature to another."""

from __future__ import annotations

import re
import sys
from pathlib import Path

# From the bottom. A folder may include itself, and those on earlier rows.
ROWS = [
    ["core/base"],
    ["core/value"],
    ["core/sandbox"],
    ["core/language"],
    ["core/judge"],
    ["services/http", "services/store", "services/dataset"],
    ["services/agent", "services/shell"],
    ["services/request"],
    [
        "features/challenge",
        "features/eval",
        "features/hosting",
        "features/review",
        "features/solve",
    ],
    ["app/server"],
    ["app/cli"],
]
HEIGHT = {folder: height for height, row in enumerate(ROWS) for folder in row}


def layer_of(path: str) -> str:
    return "/".join(path.split("/")[:2])


def faults(root: Path) -> list[str]:
    found = []
    for path in sorted([*root.rglob("*.cpp"), *root.rglob("*.h")]):
        name = path.relative_to(root).as_posix()
        own = layer_of(name)
        if own not in HEIGHT:
            found.append(f"{name}: {own} is not a layer; scripts/layers.py lists them")
            continue
        for header in re.findall(r'^#include "(.+\.h)"', path.read_text(), re.MULTILINE):
            other = layer_of(header)
            if other != own and HEIGHT.get(other, len(ROWS)) >= HEIGHT[own]:
                found.append(f"{name}: {own} may not include {header}")
    return found


if __name__ == "__main__":
    sys.exit("\n".join(faults(Path(sys.argv[1] if sys.argv[1:] else "src"))) or None)
