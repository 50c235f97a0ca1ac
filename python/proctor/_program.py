"""Finds the program that the wheel installed."""

import os
import shutil
from pathlib import Path

from proctor._verdict import JudgeError


def find_program() -> str:
    if named := os.environ.get("PROCTOR"):
        return named
    # From the `bin` of `pip install --target` up to that of a prefix.
    for folder in list(Path(__file__).absolute().parents)[1:5]:
        if (program := folder / "bin" / "proctor").is_file():
            return str(program)
    if found := shutil.which("proctor"):
        return found
    raise JudgeError("the program `proctor` is missing: install proctor-judge, or set PROCTOR")
