"""Finds a completion's text and its problem in what TRL hands to a reward function."""

from __future__ import annotations

import ast
import re
from contextlib import suppress
from typing import Any, Mapping, Sequence

from proctor._verdict import InputError

# Any of these makes the columns a data set's row.
TEST_COLUMNS = (
    *("test", "test_list", "base_input", "plus_input", "input_output", "inputs", "cases"),
    *("public_test_cases", "private_test_cases"),
)
OTHER_COLUMNS = (
    *("task_id", "entry_point", "canonical_solution", "code", "test_setup_code", "test_imports"),
    *("atol", "outputs", "fn_name", "metadata"),
)
# Or one of these holds the whole of it.
WHOLE_COLUMNS = ("ground_truth", "tests", "test_cases", "problem")


def text_of(message: Any, role: str) -> str:
    """Of a string, or of the last turn by `role` in a conversation."""
    if isinstance(message, str):
        return message
    turns = [message] if isinstance(message, Mapping) else list(message or ())
    for turn in reversed(turns):
        if turn.get("role", role) == role:
            content = turn.get("content") or ""
            if isinstance(content, str):
                return content
            return "".join(part.get("text") or "" for part in content)
    return ""


def code_prompt(prompt: str, entry_point: str) -> str:
    """HumanEval's `prompt`, which TRL's column of that name may have wrapped in a request."""
    definition = re.compile(rf"^def {re.escape(entry_point)}\b", re.MULTILINE)
    for part in (prompt, *re.split(r"(?m)^ *```.*\n?", prompt)):
        starts = re.finditer(r"^(?:from|import|def|class) ", part, re.MULTILINE)
        for code in (part, *(part[start.start() :] for start in starts)):
            if definition.search(code) and _is_python(code):
                return code
    return ""


def _is_python(start: str) -> bool:
    for ending in ("", "\n    pass"):
        with suppress(SyntaxError, ValueError):
            ast.parse(start + ending)
            return True
    return False


def problem_at(
    index: int, columns: Mapping[str, Any], prompts: Sequence[Any] | None, column: str | None
) -> Any:
    if column is not None:
        if column not in columns:
            raise InputError(f"the data set has no column {column!r}")
        return columns[column][index]
    cells = {
        name.lower(): values[index]
        for name, values in columns.items()
        if name.lower() in (*TEST_COLUMNS, *OTHER_COLUMNS, *WHOLE_COLUMNS)
        and values[index] is not None
    }
    if not any(name in cells for name in TEST_COLUMNS):
        for name in WHOLE_COLUMNS:
            if name in cells:
                return cells[name]
        known = ", ".join((*TEST_COLUMNS, *WHOLE_COLUMNS))
        raise InputError(
            f"no column holds tests: name one with `column`, or call it one of {known}"
        )

    row = {name: cell for name, cell in cells.items() if name not in WHOLE_COLUMNS}
    if "entry_point" in row:
        prompt = text_of(prompts[index], "user") if prompts is not None else ""
        row["prompt"] = code_prompt(prompt, row["entry_point"])
        if not row["prompt"] and row.get("canonical_solution", "").lstrip("\n").startswith(" "):
            del row["canonical_solution"]  # A body, which is nothing without its prompt.
    elif "test" in row and "test_list" not in row:
        return row["test"]
    return row
