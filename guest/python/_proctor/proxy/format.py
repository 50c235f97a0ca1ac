"""The frames that the test process and the solution's process exchange.

A frame is a header, one value, the contents of the containers that are new or have changed, and the
numbers of the objects that the sender has let go. Contents follow the value instead of nesting in
it, so cycles need no care. Both sides number the objects that they introduce: the tests with even
numbers, the solution with odd ones.
"""

from _struct import Struct

HEADER = Struct("<IBBQ")  # Size of the rest, kind, flags, strand.
REQUEST, RESULT, SAME, RAISED, REFUSED = range(5)  # SAME: the result is the argument at this index.
ENDED = 5  # A header alone: the thread that began the strand is gone.
THREADED = 1  # The only flag: frames may now cross on the wire.

# A tag is followed by what its comment lists.
NONE, TRUE, FALSE = b"NTF"
INTEGER, FLOAT = b"ig"  # Eight bytes.
LIBRARY_NAN = ord("q")  # Index into NAN_LIBRARIES. Containers compare such a one by identity.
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
FILLED = ord("f")  # An object in a key, and at once its contents, which its hash may need.
REFERENCES = ord("R")  # Count, then four bytes for each number; 0 is None.
SUPPORT_CLASS = ord("p")  # Number, module and name of a record class in a support file.
NEW_RECORDS = ord("w")  # Class, first number and count. Stands for the first of them.
# Only the tests may send these three.
IMPORTED = ord("m")  # Number or 0, module and path.
PICKLED = ord("P")  # Number, bytes and the objects that they refer to.
RECORD_CLASS = ord("c")  # Number, outline, members.

CONTENTS = ord("=")  # Number, keys, values.
FIELDS = ord("#")  # Count, numbers of records of one class, names, a column for each name.
RELEASED = ord(".")  # Numbers. Ends the frame.

TAGGED_COUNT = Struct("<BI")
TAGGED_INTEGER = Struct("<Bq")
TAGGED_FLOAT = Struct("<Bd")

NAN_LIBRARIES = ("math", "numpy")
CONSTANT_TYPES = frozenset((int, float, complex, str, bytes, tuple, frozenset))


class ProtocolError(Exception):
    """The other side sent something that no honest driver sends."""


class Constant:
    """Asks that a value be the same object whenever it crosses, so `x is solution.NORTH` holds."""

    def __init__(self, value: object) -> None:
        self.value = value


class Imported:
    """Stands for what the solution's process has under a module and a dotted path."""

    def __init__(self, module: str, path: str) -> None:
        self.name = module, path
