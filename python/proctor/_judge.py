"""The package's front door."""

from __future__ import annotations

import asyncio
import os
import sys
import weakref
from functools import partial
from typing import TYPE_CHECKING, Any, Iterable, Literal, Mapping, Sequence

from proctor._client import Client
from proctor._request import Fields, Request, encode
from proctor._verdict import ProctorError, Verdict, outcome_of, verdict_of

if TYPE_CHECKING:
    from typing_extensions import Unpack


def flags_for(
    jobs: int | None = None,
    isolation: str = "auto",
    python: str | os.PathLike[str] | None = None,
    hide: Sequence[str | os.PathLike[str]] = (),
    libraries: Sequence[str | os.PathLike[str]] = (),
) -> list[str]:
    flags = ["--python", os.fspath(python or sys.executable)]
    if isolation != "auto":  # Otherwise PROCTOR_ISOLATION may choose.
        flags += ["--isolation", isolation]
    if jobs is not None:
        flags += ["--jobs", str(jobs)]
    for path in hide:
        flags += ["--hide", os.path.abspath(path)]
    for path in libraries:
        flags += ["--library", os.path.abspath(path)]
    return flags


class Judge:
    """A client of one long-lived proctor process, which it starts when it is first used.

    Threads and event loops may share one. A fork or an unpickled copy gets a process of its own.
    `jobs` solutions run at once (one for each processor), Python ones on the interpreter `python`
    (this one). They cannot read the paths in `hide`. `libraries` are as for `--library`.
    `defaults` hold for every request.
    """

    def __init__(
        self,
        *,
        jobs: int | None = None,
        isolation: Literal["auto", "namespaces", "landlock", "none"] = "auto",
        python: str | os.PathLike[str] | None = None,
        hide: Sequence[str | os.PathLike[str]] = (),
        libraries: Sequence[str | os.PathLike[str]] = (),
        **defaults: Unpack[Fields],
    ) -> None:
        self._arguments: dict[str, Any] = {
            "jobs": jobs,
            "isolation": isolation,
            "python": python,
            "hide": hide,
            "libraries": libraries,
        }
        self._defaults: Mapping[str, Any] = defaults
        self._client = Client(flags_for(**self._arguments))
        weakref.finalize(self, self._client.close)

    def run(self, solution: str | None = None, **fields: Unpack[Fields]) -> Verdict:
        """Raises InputError or JudgeError where there is no verdict."""
        return self.run_many([_with_solution(solution)], **fields)[0]

    async def run_async(self, solution: str | None = None, **fields: Unpack[Fields]) -> Verdict:
        """Cancelling the task ends the run."""
        return (await self.run_many_async([_with_solution(solution)], **fields))[0]

    def run_many(self, requests: Iterable[Request], **common: Unpack[Fields]) -> list[Verdict]:
        """The verdicts in order. The first request without one raises, and cancels the rest."""
        with self._client.placed(encode(requests, {**self._defaults, **common})) as orders:
            return [verdict_of(order.future.result()) for order in orders]

    async def run_many_async(
        self, requests: Iterable[Request], **common: Unpack[Fields]
    ) -> list[Verdict]:
        with self._client.placed(encode(requests, {**self._defaults, **common})) as orders:
            return [verdict_of(await asyncio.wrap_future(order.future)) for order in orders]

    def try_many(
        self, requests: Iterable[Request], **common: Unpack[Fields]
    ) -> list[Verdict | ProctorError]:
        """Like `run_many`, but a request without a verdict has its error in its place."""
        with self._client.placed(encode(requests, {**self._defaults, **common})) as orders:
            return [outcome_of(order.future.result()) for order in orders]

    def close(self) -> None:
        """Ends the process, and fails what it has not answered. A further call starts another."""
        self._client.close(wait=True)

    def __enter__(self) -> Judge:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    async def __aenter__(self) -> Judge:
        return self

    async def __aexit__(self, *exception: object) -> None:
        self._client.close()

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(type(self), **self._arguments, **self._defaults), ()


def _with_solution(solution: str | None) -> Request:
    return {} if solution is None else {"solution": solution}
