"""An environment that does nothing, on OpenEnv's own server. Its argument is the port."""

from __future__ import annotations

import sys
from typing import Any

import uvicorn
from openenv.core.env_server import Action, Environment, Observation, State, create_app


class Findings(Action):  # type: ignore[misc]
    findings: list[Any] = []


class Idle(Environment):  # type: ignore[misc]
    SUPPORTS_CONCURRENT_SESSIONS = True

    def reset(self, *arguments: Any, **options: Any) -> Any:
        return Observation()

    def step(self, action: Any, *arguments: Any, **options: Any) -> Any:
        return Observation(reward=0.0)

    @property
    def state(self) -> Any:
        return State()


if __name__ == "__main__":
    app = create_app(Idle, Findings, Observation, max_concurrent_envs=64)
    uvicorn.run(app, port=int(sys.argv[1]), log_level="critical")
