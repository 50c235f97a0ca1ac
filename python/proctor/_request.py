"""What is sent. docs/training.md describes the fields."""

from __future__ import annotations

import json
from typing import Any, Iterable, Iterator, Literal, Mapping, Sequence, Tuple, TypedDict

from proctor._verdict import InputError


class Fields(TypedDict, total=False):
    completion: str
    reply: str
    files: Mapping[str, str]
    tests: str
    test_files: Mapping[str, str]
    runner: str
    format: str
    cases: str | Mapping[str, Any] | Sequence[Any]
    io: str | Mapping[str, Any]
    problem: str | Mapping[str, Any] | Sequence[Any]
    language: str
    support: Mapping[str, str]
    solution_name: str
    tests_name: str
    entry: str
    checker: str
    checker_name: str
    checker_style: Literal["exit", "testlib", "kattis", "score"]
    checker_files: Mapping[str, str]
    checker_arguments: Sequence[str]
    interactor: str
    interactor_name: str
    tolerance: float
    timeout: float | Literal["auto", "row"]
    memory: str | int
    integrity: Literal["auto", "sealed", "shared"]
    fail_fast: bool
    public_cases: int
    reveal: Literal["class", "summary", "public", "full"]


class Request(Fields, total=False):
    solution: str


CODE_FIELDS = ("solution", "completion", "reply", "files")

# A request as two objects in JSON: what it may share with others, and its own code.
Encoded = Tuple[str, str]


def _plain(value: Any) -> object:
    if hasattr(value, "tolist"):  # Columns that were read from Parquet hold numpy's types.
        return value.tolist()
    if isinstance(value, Mapping):
        return dict(value)
    if hasattr(value, "isoformat"):
        return value.isoformat()
    raise TypeError(f"JSON has no {type(value).__name__}")


def can_be_sent(value: object) -> bool:
    """False for a cell such as an image. A list is known by its first item, as it may be long."""
    if isinstance(value, (list, tuple)):
        return all(map(can_be_sent, value[:1]))
    if isinstance(value, Mapping):
        return all(map(can_be_sent, value.values()))
    is_plain = value is None or isinstance(value, (str, int, float))
    return is_plain or hasattr(value, "tolist") or hasattr(value, "isoformat")


_encoder = json.JSONEncoder(default=_plain)


def to_json(value: object) -> str:
    try:
        return _encoder.encode(value)
    except (TypeError, ValueError, RecursionError) as error:
        raise InputError(f"the request cannot be sent: {error}") from None


def encode(requests: Iterable[Mapping[str, Any]], common: Mapping[str, Any]) -> Iterator[Encoded]:
    """Requests with equal tests get the same string, so that tests are held and sent once."""
    texts: dict[str, str] = {}
    by_identity: dict[object, str] = {}
    # A generator may change an object between two requests, or make another in its place.
    settled = isinstance(requests, (list, tuple))
    for request in requests:
        if not isinstance(request, Mapping):
            raise InputError(f"a request is a dict of fields, not {type(request).__name__}")
        shared = {**common, **request}
        own = {name: shared.pop(name) for name in CODE_FIELDS if name in shared}
        identity = tuple((name, id(value)) for name, value in shared.items())
        text = by_identity.get(identity)
        if text is None:
            text = to_json(shared)
            text = texts.setdefault(text, text)
            if (settled and isinstance(request, dict)) or len(own) == len(request):
                by_identity[identity] = text
        yield text, to_json(own)
