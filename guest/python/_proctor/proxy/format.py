"""The frames that the test process and the solution's process exchange.

A frame is a header, one value, the contents of the containers that are new or have changed, and the
numbers of the objects that the sender has let go. Contents follow the value instead of nesting in
it, so cycles need no care. Both sides number the objects that they introduce: the tests with even
numbers, the solution with odd ones.
"""

from _struct import Struct

HEADER = Struct("<IBBQ")  # Size of the rest, kind, flags, strand.
REQUEST, RESULT, SAME, RAISED, REFUSED = range(5)  # SAME: the result is the argument at this index.
THREADED = 1  # The only flag: frames may now cross on the wire.

# A tag is followed by what its comment lists.
NONE, TRUE, FALSE = b"NTF"
INTEGER, FLOAT = b"ig"  # Eight bytes.
BIG_INTEGER, STRING, BYTES = b"lus"  # Size, bytes.
TUPLE, INTEGERS, FLOATS = b"(ID"  # Count, then values or eight bytes each.
STRINGS = ord("S")  # Size, then strings joined by NUL.
REFERENCE, LIST, DICT = b"r[{"  # Number.
KNOWN_CLASS = ord("n")  # Size, name.
CLASS = ord("C")  # Number, description.
VALUE = ord("v")  # Class, seed.
OBJECT = ord("o")  # Number, class, seed.
CONSTANT = ord("k")  # Number, a value whose identity is kept.
HASHED = ord("h")  # Eight bytes of hash, an object that is a key.
IMPORTED = ord("m")  # Module, name. Only the tests may send it.
CONTENTS = ord("=")  # Number, keys, values.
RELEASED = ord(".")  # Numbers. Ends the frame.

TAGGED_COUNT = Struct("<BI")
TAGGED_INTEGER = Struct("<Bq")
TAGGED_FLOAT = Struct("<Bd")

CONSTANT_TYPES = frozenset((int, float, complex, str, bytes, tuple, frozenset))


class ProtocolError(Exception):
    """The other side sent something that no honest driver sends."""


class Constant:
    """Asks that a value be the same object whenever it crosses, so `x is solution.NORTH` holds."""

    def __init__(self, value: object) -> None:
        self.value = value
