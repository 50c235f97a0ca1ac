"""The fork server's loop, for an interpreter that cannot load native/forking.cpp."""

import _socket
import _struct
import posix

from _proctor import wire

MOST_DESCRIPTORS = 8


def next_job() -> bool:
    """True in a child, and false in the server for an order to load modules."""
    keeper = _socket.socket(_socket.AF_UNIX, _socket.SOCK_STREAM, 0, 3)
    room = _socket.CMSG_SPACE(4 * MOST_DESCRIPTORS)
    while True:
        order, attached, _, _ = keeper.recvmsg(1, room)
        if not order:
            posix._exit(0)
        if not attached:
            keeper.detach()
            return False
        packed = attached[0][2]
        descriptors = _struct.unpack(f"{len(packed) // 4}i", packed)
        child = posix.fork()
        if child == 0:
            break
        for descriptor in descriptors:
            posix.close(descriptor)
        _, status, usage = posix.wait4(child, 0)
        posix.write(3, wire.frame((status, usage[0] + usage[1], usage[2])))

    keeper.detach()
    posix.setpgid(0, 0)
    # They arrived in rising order above 3, so none is overwritten before it is moved.
    for target, descriptor in enumerate(descriptors):
        posix.dup2(descriptor, target, target < 3)
        posix.close(descriptor)
    return True
