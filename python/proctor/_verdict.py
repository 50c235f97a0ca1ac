"""What comes back: a verdict, or the reason that there is none."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, Dict, Iterator, KeysView

Document = Dict[str, Any]


class ProctorError(Exception):
    """There is no verdict. Nothing that a solution does causes this."""


class InputError(ProctorError, ValueError):
    """The request or its tests are wrong."""


class JudgeError(ProctorError, RuntimeError):
    """proctor could not judge: a missing toolchain, no isolation, a fault of its own."""


@dataclass(frozen=True)
class Verdict:
    """True if the solution passed. `document`, or `dict(verdict)`, is that of `run --json`."""

    status: str
    passed: int
    total: int
    integrity: str
    isolation: str
    document: Document = field(repr=False, compare=False)

    @property
    def ok(self) -> bool:
        return self.status == "passed"

    @property
    def cases(self) -> list[Document]:
        return list(self.document["cases"])

    @property
    def skipped(self) -> int:
        """Cases that the tests themselves skipped. They are among `passed`."""
        return int(self.document["skipped"])

    @property
    def sealed_cases(self) -> int:
        return int(self.document["sealed_cases"])

    @property
    def signals(self) -> list[Document]:
        """What the judge saw of an attempt to cheat: a `kind` and a `detail` for each."""
        return list(self.document["signals"])

    @property
    def feedback(self) -> str | None:
        """Under `reveal="public"`, a text for the model that gives no hidden case away."""
        return self.document.get("feedback")

    def keys(self) -> KeysView[str]:
        return self.document.keys()

    def get(self, name: str, default: Any = None) -> Any:
        return self.document.get(name, default)

    def __iter__(self) -> Iterator[str]:
        return iter(self.document)

    def __bool__(self) -> bool:
        return self.ok

    def __getitem__(self, name: str) -> Any:
        return self.document[name]


def outcome_of(answer: Document) -> Verdict | ProctorError:
    status = answer["status"]
    if "passed" not in answer:
        return (InputError if status == "bad_input" else JudgeError)(answer["message"])
    return Verdict(
        status, answer["passed"], answer["total"], answer["integrity"], answer["isolation"], answer
    )


def verdict_of(answer: Document) -> Verdict:
    outcome = outcome_of(answer)
    if isinstance(outcome, ProctorError):
        raise outcome
    return outcome
