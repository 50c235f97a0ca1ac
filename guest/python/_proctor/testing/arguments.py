"""Keeps a change to an argument from rewriting the value that is expected of the call.

In `assert f(xs) == sorted(xs)`, the right side is given `xs` as it was before the call. Across
statements the text cannot tell which is meant, so there a change that decides is signalled. The
judge may then run the tests again, with the changes that their reference makes as the only ones.
"""

from _operator import is_

from _proctor.proxy import classes, families, records
from _proctor.proxy.operations import SCALARS
from _proctor.proxy.snapshots import alike

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable

    from _proctor.proxy.family import Contents
    from _proctor.proxy.test_side import TestSide


def _contents(value: object) -> "Contents | None":
    kind = type(value)
    if kind is tuple:
        return (), value  # type: ignore[return-value]
    if classes.is_mirror(kind):
        return None
    if (family := families.family_of(kind)) and family.read and kind is family.base:
        contents: Contents = family.read(value)
        return contents
    if records.is_record(kind) and not records.is_enum(kind):
        fields = records.fields_of(value)
        return tuple(fields), tuple(fields.values())
    return None


def _is_raw(value: object) -> bool:
    family = families.family_of(type(value))
    return family is not None and family.raw


class Capture:
    """What some values, and every container inside them, hold at one moment."""

    def __init__(self, values: "tuple[object, ...]") -> None:
        self.held: dict[int, tuple[Any, Contents]] = {}
        waiting = list(values)
        for value in waiting:
            if id(value) not in self.held and (contents := _contents(value)) is not None:
                self.held[id(value)] = value, contents
                if not _is_raw(value) and not SCALARS.issuperset(map(type, contents[1])):
                    waiting += contents[1]
        self.result: object = None
        self.copies: dict[int, Any] | None = None  # Only if the call has changed something.

    def has_changed(self) -> bool:
        for value, contents in self.held.values():
            for now, then in zip(_contents(value) or ((), ()), contents):
                if _is_raw(value):
                    if not alike(tuple(now), tuple(then)):
                        return True
                elif len(now) != len(then) or not all(map(is_, now, then)):
                    return True
        return False

    def make_copies(self) -> None:
        copies = self.copies = {}
        mutable = [each for each in self.held.values() if type(each[0]) is not tuple]
        for value, _ in mutable:
            family = families.family_of(type(value))
            kind = type(value)
            copies[id(value)] = (
                family.build(kind, *family.seed(value)) if family else object.__new__(kind)
            )
        for value, (keys, values) in mutable:
            items = values if _is_raw(value) else list(map(self.earlier, values))
            if family := families.family_of(type(value)):
                family.write(copies[id(value)], keys, items)
            else:
                records.write_fields([copies[id(value)]], keys, [items], trusted=False)

    def earlier(self, value: "Any") -> "Any":
        if type(value) is tuple and id(value) in self.held:
            return tuple(map(self.earlier, value))
        return (self.copies or {}).get(id(value), value)


def _agree(got: "Any", expected: "Any") -> bool:
    try:
        same = got == expected
        while type(same) is not bool and hasattr(same, "all"):
            same = same.all() if getattr(same, "ndim", 0) else bool(same)
        return same is True or abs(got - expected) < 1e-9
    except Exception:
        return False


class Arguments:
    """The probes. A site is the file and the line of a call."""

    def __init__(self, link: "TestSide", meant: "list[str] | None") -> None:
        self.link = link
        self.meant = meant  # The details of the reference's signals, once it has been asked.
        self.captures: dict[str, Capture] = {}
        self.current: Capture | None = None

    def passing(self, *values: object) -> "tuple[Capture, int]":
        return Capture(values), self.link.table.frames

    def returned(self, site: str, before: "tuple[Capture, int]", result: object) -> object:
        capture, frames = before
        self.captures.pop(site, None)
        if self.link.table.frames != frames and capture.has_changed():
            try:
                capture.make_copies()
            except Exception:
                return result  # An array that has changed its shape.
            capture.result, self.captures[site] = result, capture
        return result

    def earlier(self, value: object) -> object:
        return self.current.earlier(value) if self.current else value

    def expected(self, site: str, is_same_check: bool, compute: "Callable[[], object]") -> object:
        if (capture := self.captures.get(site)) is None:
            return compute()
        outcomes = {}
        for source in (capture, None):
            self.current = source
            try:
                outcomes[source] = compute()
            except Exception:
                pass  # It is raised again below, if that version is the one to go by.
            finally:
                self.current = None
        keeps = is_same_check
        if len(outcomes) == 2 and _agree(capture.result, outcomes[None]):
            if not _agree(capture.result, outcomes[capture]):
                detail = f"the call at {site} changed an argument, and with it the expected value"
                if detail not in (self.meant or ()):
                    self.link.signal("changed_argument", detail)
                    keeps = keeps or self.meant is not None
        if keeps and capture in outcomes:
            return outcomes[capture]
        return outcomes[None] if None in outcomes else compute()
