"""Finds a completion's text and its row in what TRL hands to a reward function.

The judge tells a row's format from its fields, so every column is passed on.
"""

from __future__ import annotations

from typing import Any, Mapping, Sequence

from proctor._request import can_be_sent
from proctor._verdict import InputError

# The trainer's own lists. They differ between the completions of one problem.
TRAINER_COLUMNS = ("completion_ids", "prompt_ids", "logprobs", "environments")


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


def rows_of(
    count: int, columns: Mapping[str, Any], prompts: Sequence[Any] | None, column: str | None
) -> Sequence[Any]:
    if column is not None:
        if column not in columns:
            raise InputError(f"the data set has no column {column!r}")
        return list(columns[column])
    own = {
        name: list(cells)
        for name, cells in columns.items()
        if name not in TRAINER_COLUMNS and _is_column(cells, count)
    }
    if prompts is not None and len(prompts) == count:
        own["prompt"] = [text_of(prompt, "user") for prompt in prompts]
    return [
        {name: cells[index] for name, cells in own.items() if can_be_sent(cells[index])}
        for index in range(count)
    ]


def _is_column(cells: Any, count: int) -> bool:
    return (isinstance(cells, (list, tuple)) or getattr(cells, "ndim", 0) > 0) and len(
        cells
    ) == count
