"""Boxline's SDK, unchanged, aimed at a server of ours."""

import time
from contextlib import contextmanager

import pytest
from boxline import Boxline, BoxlineError
from conftest import require_tier
from scripted_model import ScriptedModel

SHELL_ONLY = {"browser": False, "shell": True}


def client(server, key="any"):
    return Boxline(api_key=key, base_url=server.url, max_retries=0)


@contextmanager
def refused(status, code, mentions=""):
    with pytest.raises(BoxlineError) as caught:
        yield
    assert (caught.value.status, caught.value.code) == (status, code), caught.value
    assert mentions in str(caught.value)


def eventually(condition):
    deadline = time.monotonic() + 90
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return result


@pytest.fixture
def scripted():
    with ScriptedModel() as model:
        yield model


@pytest.fixture
def start_boxline(start_server, scripted):
    """Starts a server whose model is `scripted`."""
    require_tier("namespaces")
    return lambda *flags: start_server(*flags, env=scripted.variables())


@pytest.fixture
def boxline_server(start_boxline):
    return start_boxline()


@pytest.fixture
def bx(boxline_server):
    with client(boxline_server) as sdk:
        yield sdk


@pytest.fixture
def shell(bx):
    with bx.sessions.create(**SHELL_ONLY) as session:
        yield session
