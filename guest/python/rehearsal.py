"""A solution that a fork server runs before its first job: see `calls.warm_up`."""

import sys

if typing := sys.modules.get("typing"):
    HINTS = typing.List[int], typing.List[float], typing.List[str]


def words(text: str, places: "list[int]") -> "list[str]":
    found = []
    for word in sorted(text.lower().split()):
        found.append("".join(word[place] for place in places))
    return found
