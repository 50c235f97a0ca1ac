"""The warm fork server. It never reads a request, so a child inherits no secret."""

import _imp
import gc
import posix
import sys
from _frozen_importlib import ModuleSpec

from _proctor import interpreter, loading, wire

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Callable, NoReturn

# Libraries are imported ahead until the server holds this much.
MOST_WARM_BYTES = 160 << 20
FEW_MODULES = 200
LINK_DESCRIPTORS = range(3, 7)


def serve(warm_modules: "list[str]") -> "NoReturn":
    next_job = load_loop()
    # The first compilation in a process builds the syntax tree's types.
    compile("pass", "<warm-up>", "exec")
    driver = warm_modules.pop()
    while True:
        gc.disable()  # Imports make many objects, and little garbage.
        # The driver comes last each time, to prepare for the libraries before it.
        for name in (*warm_modules, driver):
            warm_up(name)
        # A collection in a child would copy every page that holds an old object.
        gc.freeze()
        gc.enable()
        posix.write(3, wire.frame(None))
        if next_job():
            run_job()
        warm_modules = receive_names()


def run_once() -> "NoReturn":
    """Is the job itself, where no other follows: after a fork, every page that it writes faults."""
    for descriptor in LINK_DESCRIPTORS:
        posix.set_inheritable(descriptor, False)
    gc.freeze()
    gc.enable()
    run_job()


def receive_names() -> "list[str]":
    line = b""
    while not line.endswith(b"\n"):
        line += posix.read(3, 4096) or posix._exit(0)
    return line.decode().split()


def load_loop() -> "Callable[[], object]":
    """The function that serves the keeper, and returns in each child, with its descriptors."""
    spec = ModuleSpec("forking", None, origin=interpreter.WORK_FOLDER + "/../drivers/forking.so")
    try:
        native: Callable[[], object] = _imp.create_dynamic(spec).next_job
        return native
    except (ImportError, AttributeError):
        from _proctor import forking

        return forking.next_job


def private_bytes() -> int:
    with open("/proc/self/statm", "rb") as file:
        resident, shared = map(int, file.read().split()[1:3])
    return (resident - shared) * posix.sysconf("SC_PAGE_SIZE")


def warm_up(name: str) -> None:
    if name.startswith("_proctor."):
        __import__(name)
        if interpreter.IN_BATCH and hasattr(sys.modules[name], "warm_up"):
            sys.modules[name].warm_up()
        return
    try:
        if len(sys.modules) < FEW_MODULES or private_bytes() < MOST_WARM_BYTES:
            __import__(name)
    except BaseException:
        pass  # A job that needs the module will meet the same error.


def run_job() -> "NoReturn":
    code = 1
    try:
        channel = wire.Channel()
        request = channel.receive()
        name = "_proctor." + request["mode"]
        if name not in sys.modules:
            __import__(name)
        interpreter.enter_job(request)
        if "solution" in request and "tests" not in request:
            loading.enter_solution(request)
        code = sys.modules[name].run(request, channel) or 0
        wire.flush_streams()
    except BaseException:
        sys.__excepthook__(*sys.exc_info())
    finally:
        posix._exit(code)
