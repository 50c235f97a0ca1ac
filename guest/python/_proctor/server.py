"""The warm fork server. It never reads a request, so a child inherits no secret."""

import _socket
import _struct
import gc
import posix
import sys

from _proctor import interpreter, wire

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NoReturn

MOST_DESCRIPTORS = 8


def serve(warm_modules: "list[str]") -> "NoReturn":
    interpreter.prepare()
    for name in warm_modules:
        warm_up(name)
    # The first compilation in a process builds the syntax tree's types.
    compile("pass", "<warm-up>", "exec")
    # A collection in a child would copy every page that holds an old object.
    gc.freeze()

    keeper = _socket.socket(_socket.AF_UNIX, _socket.SOCK_STREAM, 0, 3)
    room = _socket.CMSG_SPACE(4 * MOST_DESCRIPTORS)
    posix.write(3, wire.frame(None))
    while True:
        order, attached, _, _ = keeper.recvmsg(1, room)
        if not order:
            posix._exit(0)
        packed = attached[0][2]
        descriptors = _struct.unpack(f"{len(packed) // 4}i", packed)
        child = posix.fork()
        if child == 0:
            keeper.detach()
            run_job(descriptors)
        for descriptor in descriptors:
            posix.close(descriptor)
        _, status, usage = posix.wait4(child, 0)
        posix.write(3, wire.frame((status, usage[0] + usage[1], usage[2])))


def warm_up(name: str) -> None:
    try:
        __import__(name)
    except ImportError:
        if name.startswith("_proctor"):
            raise
        return
    module = sys.modules[name]
    if name.startswith("_proctor") and interpreter.IN_BATCH and hasattr(module, "warm_up"):
        module.warm_up()


def run_job(descriptors: "tuple[int, ...]") -> "NoReturn":
    code = 1
    try:
        posix.setpgid(0, 0)
        # They arrived in rising order above 3, so none is overwritten before it is moved.
        for target, descriptor in enumerate(descriptors):
            posix.dup2(descriptor, target, target < 3)
        posix.closerange(len(descriptors), descriptors[-1] + 1)

        channel = wire.Channel()
        request = channel.receive()
        name = "_proctor." + request["mode"]
        if name not in sys.modules:
            __import__(name)
        interpreter.enter_job(request.get("seed", 0))
        code = sys.modules[name].run(request, channel) or 0
        wire.flush_streams()
    except BaseException:
        sys.__excepthook__(*sys.exc_info())
    finally:
        posix._exit(code)
