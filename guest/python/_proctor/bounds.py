"""What a value must be like to travel in a frame."""

DEEPEST = 1000
MOST_ITEMS = 8_000_000
LARGEST_FRAME = 64 << 20
# So that `result is "north"` holds, as it does between two modules of one process.
LONGEST_INTERNED = 40


class TooLarge(Exception):
    """A value is past the limits of the encoding."""


class NotPlain(Exception):
    """A value holds something other than exact builtin types."""
