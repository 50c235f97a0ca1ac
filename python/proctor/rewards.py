"""Reward functions for TRL's GRPOTrainer and for verl.

A reward is 1 if the code in a reply passes its tests, and else 0. A fault of the judge is never 0.
"""

from __future__ import annotations

import difflib
import warnings
from typing import TYPE_CHECKING, Any, Iterable, Literal, Mapping, Protocol, Sequence, Union

from proctor import Fields, InputError, Judge, JudgeError, ProctorError, Request, Verdict
from proctor._columns import rows_of, text_of

if TYPE_CHECKING:
    from typing_extensions import Unpack

__all__ = [
    "CodeReward",
    "SharedVerdictWarning",
    "code_reward",
    "compute_score",
    "compute_score_batch",
]

RETRIES = 2
UNKNOWN_FORMAT = "format is not known"  # The judge's words for a row that holds no tests.

Outcome = Union[Verdict, ProctorError]


class SharedVerdictWarning(RuntimeWarning):
    """A reward rests on tests that ran in the solution's process, where it could forge them."""


class Judging(Protocol):
    """A `proctor.Judge` or a `proctor.ray.Cluster`."""

    def try_many(self, requests: Iterable[Request], **common: Unpack[Fields]) -> list[Outcome]: ...


# The judge has no process until it is used.
_shared_judge = Judge()


class CodeReward:
    """A reward function for TRL, with options.

    `fraction` rewards the share of cases passed. Where there is no verdict, `on_error` either
    raises or gives None, which TRL leaves out. `column` names the one that holds each whole
    problem. `fields` are those of a request, such as `timeout` and `language`.
    """

    def __init__(
        self,
        *,
        fraction: bool = False,
        on_error: Literal["raise", "none"] = "raise",
        column: str | None = None,
        judge: Judging | None = None,
        **fields: Unpack[Fields],
    ) -> None:
        if on_error not in ("raise", "none"):
            raise InputError(f"on_error is 'raise' or 'none', not {on_error!r}")
        self.__name__ = "code_reward"  # TRL logs it under this.
        self._fraction = fraction
        self._on_error = on_error
        self._column = column
        self._judge = judge
        self._fields: Fields = {"fail_fast": not fraction, "reveal": "class", **fields}
        self._warned = False

    def __call__(
        self, prompts: Sequence[Any] | None = None, completions: Sequence[Any] = (), **columns: Any
    ) -> list[float | None]:
        outcomes = self._outcomes(
            [text_of(completion, "assistant") for completion in completions],
            rows_of(len(completions), columns, prompts, self._column),
        )
        if outcomes and self._column is None and all(map(_holds_no_tests, outcomes)):
            raise InputError(f"no column holds tests, so name one with `column`: {outcomes[0]}")
        details = [self._details(outcome) for outcome in outcomes]
        _log(details, columns)
        return [own["score"] for own in details]

    def score(self, replies: Sequence[str], problems: Sequence[Any]) -> list[float | None]:
        return [own["score"] for own in self.details(replies, problems)]

    def details(self, replies: Sequence[str], problems: Sequence[Any]) -> list[dict[str, Any]]:
        """Each reply's `score`, and what can be logged beside it. All have the same keys."""
        return [self._details(outcome) for outcome in self._outcomes(replies, problems)]

    def _outcomes(self, replies: Sequence[str], problems: Sequence[Any]) -> list[Outcome]:
        if len(replies) != len(problems):
            raise InputError(f"there are {len(replies)} replies for {len(problems)} problems")
        judge = self._judge or _shared_judge
        # A model's service gives None for a refusal.
        requests = [Request(reply=text or "", problem=row) for text, row in zip(replies, problems)]
        outcomes = judge.try_many(requests, **self._fields)
        for _ in range(RETRIES):
            faults = [at for at, outcome in enumerate(outcomes) if isinstance(outcome, JudgeError)]
            again = judge.try_many([requests[at] for at in faults], **self._fields)
            for at, outcome in zip(faults, again):
                outcomes[at] = outcome
        return outcomes

    def _details(self, outcome: Outcome) -> dict[str, Any]:
        verdict = outcome if isinstance(outcome, Verdict) else None
        document: Mapping[str, Any] = {} if verdict is None else verdict.document
        kinds = sorted({signal["kind"] for signal in document.get("signals", ())})
        details = {
            "score": self._reward(outcome),
            "acc": float(bool(verdict)),
            "status": document.get("status", "judge_error"),
            "integrity": document.get("integrity", ""),
            "sealed": float(document.get("integrity") == "sealed"),
            "signals": ",".join(kinds),
            "signalled": float(bool(kinds)),
        }
        if self._fields["reveal"] == "public":
            details["feedback"] = document.get("feedback", "")
        return details

    def _reward(self, outcome: Outcome) -> float | None:
        if isinstance(outcome, ProctorError):
            if self._on_error == "raise":
                raise outcome
            warnings.warn(f"a reply has no reward: {outcome}", RuntimeWarning, stacklevel=2)
            return None
        if outcome.integrity != "sealed":
            self._warn_once()
        return _share_earned(outcome) if self._fraction else float(outcome.ok)

    def _warn_once(self) -> None:
        if not self._warned:
            self._warned = True
            message = (
                "a reward rests on a shared verdict: some tests ran in the solution's process, "
                "where it could forge their result. `proctor audit` lists such problems, and "
                'integrity="sealed" refuses them'
            )
            warnings.warn(message, SharedVerdictWarning, stacklevel=2)


def _holds_no_tests(outcome: Outcome) -> bool:
    return isinstance(outcome, InputError) and UNKNOWN_FORMAT in str(outcome)


def _share_earned(verdict: Verdict) -> float:
    if verdict.ok:
        return 1.0
    # Every case may have passed in a run that then broke a limit.
    if verdict.passed == verdict.total or verdict.status == "tampered":
        return 0.0
    return (verdict.passed - verdict.skipped) / verdict.total


def _log(details: Sequence[Mapping[str, Any]], arguments: Mapping[str, Any]) -> None:
    """Through the callbacks that newer versions of TRL pass. Every rank must log the same names."""
    if callable(log_metric := arguments.get("log_metric")) and details:
        for name in ("sealed", "signalled"):
            log_metric(f"proctor/{name}", sum(own[name] for own in details) / len(details))
    if callable(log_extra := arguments.get("log_extra")):
        for name in ("status", "integrity", "signals"):
            log_extra(f"proctor/{name}", [own[name] for own in details])


_default_reward = CodeReward()


class _RewardOfOneCall(CodeReward):
    """Warns through the default reward, and so once in a process."""

    def _warn_once(self) -> None:
        _default_reward._warn_once()


def code_reward(
    prompts: Sequence[Any] | None = None, completions: Sequence[Any] = (), **columns: Any
) -> list[float | None]:
    """For `GRPOTrainer(reward_funcs=code_reward)`. The tests come from the data set's columns."""
    return _default_reward(prompts, completions, **columns)


def compute_score_batch(
    data_sources: Sequence[str],
    solution_strs: Sequence[str],
    ground_truths: Sequence[Any],
    extra_infos: Sequence[Any] | None = None,
    details: bool = False,
    **options: Any,
) -> list[Any]:
    """`compute_score` for many replies, which keeps every lane busy from one thread."""
    known = {"fraction", "on_error", "judge", *Fields.__annotations__}
    for name in options.keys() - known:  # verl passes options of its own too.
        for meant in difflib.get_close_matches(name, known, n=1, cutoff=0.85):
            raise InputError(f"there is no option {name!r}; did you mean {meant!r}?")
    reward = _RewardOfOneCall(**{name: value for name, value in options.items() if name in known})
    return (reward.details if details else reward.score)(solution_strs, ground_truths)


def compute_score(
    data_source: str, solution_str: str, ground_truth: Any, extra_info: Any = None, **options: Any
) -> Any:
    """For verl's `custom_reward_function`. `ground_truth` holds the tests.

    Of `options`, those of `CodeReward` count. With `details=True`, the result is a dict that has
    the `score`, and whose other entries verl logs.
    """
    return compute_score_batch([data_source], [solution_str], [ground_truth], **options)[0]
