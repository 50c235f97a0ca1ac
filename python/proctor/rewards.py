"""Reward functions for TRL's GRPOTrainer and for verl.

A reward is 1 if the code in a reply passes its tests, and else 0. A fault of the judge is never 0.
"""

from __future__ import annotations

import warnings
from typing import TYPE_CHECKING, Any, Iterable, Literal, Protocol, Sequence

from proctor import Fields, InputError, Judge, JudgeError, ProctorError, Request, Verdict
from proctor._columns import problem_at, text_of

if TYPE_CHECKING:
    from typing_extensions import Unpack

__all__ = ["CodeReward", "code_reward", "compute_score", "compute_score_batch"]

RETRIES = 2


class Judging(Protocol):
    """A `proctor.Judge` or a `proctor.ray.Cluster`."""

    def try_many(
        self, requests: Iterable[Request], **common: Unpack[Fields]
    ) -> list[Verdict | ProctorError]: ...


# It has no process until it is used.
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

    def __call__(
        self, prompts: Sequence[Any] | None = None, completions: Sequence[Any] = (), **columns: Any
    ) -> list[float | None]:
        indices = range(len(completions))
        return self.score(
            [text_of(completion, "assistant") for completion in completions],
            [problem_at(index, columns, prompts, self._column) for index in indices],
        )

    def score(self, replies: Sequence[str], problems: Sequence[Any]) -> list[float | None]:
        if len(replies) != len(problems):
            raise InputError(f"there are {len(replies)} replies for {len(problems)} problems")
        judge = self._judge or _shared_judge
        requests = [Request(reply=reply, problem=row) for reply, row in zip(replies, problems)]
        outcomes = judge.try_many(requests, **self._fields)
        for _ in range(RETRIES):
            faults = [at for at, outcome in enumerate(outcomes) if isinstance(outcome, JudgeError)]
            again = judge.try_many([requests[at] for at in faults], **self._fields)
            for at, outcome in zip(faults, again):
                outcomes[at] = outcome
        return [self._reward(outcome) for outcome in outcomes]

    def _reward(self, outcome: Verdict | ProctorError) -> float | None:
        if isinstance(outcome, ProctorError):
            if self._on_error == "raise":
                raise outcome
            warnings.warn(f"a reply has no reward: {outcome}", RuntimeWarning, stacklevel=2)
            return None
        # Every case may have passed in a run that then broke a limit.
        if self._fraction and outcome.passed < outcome.total and outcome.status != "tampered":
            return outcome.passed / outcome.total
        return float(outcome.ok)


def code_reward(
    prompts: Sequence[Any] | None = None, completions: Sequence[Any] = (), **columns: Any
) -> list[float | None]:
    """For `GRPOTrainer(reward_funcs=code_reward)`. The tests come from the data set's columns."""
    return CodeReward()(prompts, completions, **columns)


def compute_score_batch(
    data_sources: Sequence[str],
    solution_strs: Sequence[str],
    ground_truths: Sequence[Any],
    extra_infos: Sequence[Any] | None = None,
    **options: Any,
) -> list[float | None]:
    """For verl's batch reward manager. Of `options`, those of `CodeReward` count."""
    known = {"fraction", "on_error", "judge", *Fields.__annotations__}
    reward = CodeReward(**{name: value for name, value in options.items() if name in known})
    return reward.score(solution_strs, ground_truths)


def compute_score(
    data_source: str, solution_str: str, ground_truth: Any, extra_info: Any = None, **options: Any
) -> float | None:
    """For verl's `custom_reward_function`. `ground_truth` holds the tests."""
    return compute_score_batch([data_source], [solution_str], [ground_truth], **options)[0]
